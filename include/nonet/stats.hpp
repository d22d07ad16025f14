/// @file
/// Ranks, tests, false discovery rates, folds, classifiers and Bayesian optimisation.
#pragma once

#include <nonet/stats/adjust_for_covariates.hpp>
#include <nonet/stats/bayesian_optimisation.hpp>
#include <nonet/stats/benjamini_hochberg.hpp>
#include <nonet/stats/classify/accuracy.hpp>
#include <nonet/stats/classify/classifiers.hpp>
#include <nonet/stats/classify/cross_validation.hpp>
#include <nonet/stats/classify/decision_tree.hpp>
#include <nonet/stats/classify/folds.hpp>
#include <nonet/stats/classify/linear_classifier.hpp>
#include <nonet/stats/classify/select_features.hpp>
#include <nonet/stats/correlation.hpp>
#include <nonet/stats/distributions.hpp>
#include <nonet/stats/fdr.hpp>
#include <nonet/stats/hypergeometric.hpp>
#include <nonet/stats/ks.hpp>
#include <nonet/stats/ranks.hpp>
