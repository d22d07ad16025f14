// Generative validation: whether a growth model's parameters are more informative than network metrics.
#pragma once

#include <nonet/generative/correlation_network.hpp>
#include <nonet/generative/cubic_experiment.hpp>
#include <nonet/generative/fitting/energy.hpp>
#include <nonet/generative/fitting/fit_group.hpp>
#include <nonet/generative/fitting/library.hpp>
#include <nonet/generative/fitting/parameter_map.hpp>
#include <nonet/generative/fitting/rank_rules.hpp>
#include <nonet/generative/growth/growing_network.hpp>
#include <nonet/generative/growth/law.hpp>
#include <nonet/generative/growth/model.hpp>
#include <nonet/generative/growth/rules.hpp>
#include <nonet/generative/monotonicity.hpp>
#include <nonet/generative/options.hpp>
#include <nonet/generative/parameters.hpp>
#include <nonet/generative/phenotype.hpp>
#include <nonet/generative/result.hpp>
#include <nonet/generative/scoring/compare_features.hpp>
#include <nonet/generative/scoring/scoring.hpp>
#include <nonet/generative/simulate.hpp>
#include <nonet/generative/space.hpp>
#include <nonet/generative/validate.hpp>
