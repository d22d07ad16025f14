// The precompiled header of nonet's own program.
#pragma once

#include <algorithm>
#include <filesystem>
#include <format>
#include <fstream>
#include <print>
#include <ranges>
#include <thread>

#include <Eigen/Core>
#include <Eigen/SparseCore>
#include <nlohmann/json.hpp>

// libstdc++ compiles the interpreter of format strings again in each C++23 unit, for 3 s. Compile it once.
#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE == 16
#define NONET_FORMAT_INTERPRETER    \
    std::__format::_Sink_iter<char> \
    std::__format::__do_vformat_to<char, 1>(_Sink_iter<char>, string_view, format_context&)
extern template NONET_FORMAT_INTERPRETER;
#endif
