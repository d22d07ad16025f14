/// @file
/// LABNet: which genes interact, from their expression.
#pragma once

#include <nonet/labnet/describe_preprocessing.hpp>
#include <nonet/labnet/evaluate.hpp>
#include <nonet/labnet/factor_associations.hpp>
#include <nonet/labnet/infer.hpp>
#include <nonet/labnet/options.hpp>
#include <nonet/labnet/preprocess.hpp>
#include <nonet/labnet/preprocess/centred_cast.hpp>
#include <nonet/labnet/preprocess/count_model.hpp>
#include <nonet/labnet/preprocess/count_scores.hpp>
#include <nonet/labnet/preprocess/normalise_counts.hpp>
#include <nonet/labnet/preprocess/refine_size_factors.hpp>
#include <nonet/labnet/preprocess/select_genes.hpp>
#include <nonet/labnet/result.hpp>
#include <nonet/labnet/sample_table.hpp>
#include <nonet/labnet/simulate_gaussian.hpp>
#include <nonet/labnet/simulate_regulation.hpp>
#include <nonet/labnet/simulation.hpp>
