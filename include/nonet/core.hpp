/// @file
/// Errors, matrix concepts, random streams, parallel work and progress.
#pragma once

#include <nonet/core/error.hpp>
#include <nonet/core/escape_text.hpp>
#include <nonet/core/execution.hpp>
#include <nonet/core/format_message.hpp>
#include <nonet/core/index.hpp>
#include <nonet/core/list.hpp>
#include <nonet/core/matrix.hpp>
#include <nonet/core/parallel_for.hpp>
#include <nonet/core/precompiled.hpp>
#include <nonet/core/progress.hpp>
#include <nonet/core/random.hpp>
#include <nonet/core/thread_executor.hpp>
#include <nonet/core/version.hpp>
