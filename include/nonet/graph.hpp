/// @file
/// Laplacians, random graphs, binarising, metrics, communities, enrichment and comparison.
#pragma once

#include <nonet/graph/adjacency.hpp>
#include <nonet/graph/build/binarise.hpp>
#include <nonet/graph/build/subnetwork.hpp>
#include <nonet/graph/build/threshold_networks.hpp>
#include <nonet/graph/community/walktrap.hpp>
#include <nonet/graph/compare/comparison.hpp>
#include <nonet/graph/compare/references.hpp>
#include <nonet/graph/edge.hpp>
#include <nonet/graph/enrichment/enrichment.hpp>
#include <nonet/graph/enrichment/enrichment_result.hpp>
#include <nonet/graph/enrichment/neighbourhood_options.hpp>
#include <nonet/graph/enrichment/neighbourhoods.hpp>
#include <nonet/graph/generate/random_graphs.hpp>
#include <nonet/graph/generate/shuffle_nodes.hpp>
#include <nonet/graph/laplacian.hpp>
#include <nonet/graph/metrics/betweenness.hpp>
#include <nonet/graph/metrics/clustering.hpp>
#include <nonet/graph/metrics/degree.hpp>
#include <nonet/graph/metrics/information_content.hpp>
#include <nonet/graph/metrics/measure_networks.hpp>
#include <nonet/graph/metrics/network_metrics.hpp>
#include <nonet/graph/metrics/path_lengths.hpp>
#include <nonet/graph/symmetrisation.hpp>
#include <nonet/graph/unweighted_graph.hpp>
