/// @file
/// Pictures as SVG, and the report page.
#pragma once

#include <nonet/plot/charts/axis.hpp>
#include <nonet/plot/charts/bars.hpp>
#include <nonet/plot/charts/boxes.hpp>
#include <nonet/plot/charts/chart.hpp>
#include <nonet/plot/charts/heat_map.hpp>
#include <nonet/plot/charts/network.hpp>
#include <nonet/plot/charts/network_layout.hpp>
#include <nonet/plot/reports/enrichment_report.hpp>
#include <nonet/plot/reports/generative_figures.hpp>
#include <nonet/plot/reports/generative_report.hpp>
#include <nonet/plot/reports/gospel_figures.hpp>
#include <nonet/plot/reports/gospel_report.hpp>
#include <nonet/plot/reports/labnet_factor_figure.hpp>
#include <nonet/plot/reports/labnet_figures.hpp>
#include <nonet/plot/reports/labnet_report.hpp>
#include <nonet/plot/reports/metrics_report.hpp>
#include <nonet/plot/reports/network_of_networks.hpp>
#include <nonet/plot/reports/report.hpp>
#include <nonet/plot/svg/colour.hpp>
#include <nonet/plot/svg/figure.hpp>
