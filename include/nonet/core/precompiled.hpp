/// @file
/// Control over when and where heavy functions are compiled.
///
/// The heavy parts of GOSPEL and LABNet, in float and double, can be compiled once for a whole project:
/// define `NONET_PRECOMPILED` in all units, and also `NONET_INSTANTIATE` in one that includes the method's
/// header. With `NONET_PRECOMPILED_ALL` in all units too, the same holds for every other module.
#pragma once

/// Replaces `inline` on a function that has no natural template parameter. A compiler instantiates every
/// template that an inline function uses, in each unit that includes it; this defers that until it is called.
#define NONET_LAZY template <class = void>

/// Declares a heavy function of GOSPEL or LABNet.
#if defined(NONET_INSTANTIATE)
#define NONET_PRECOMPILE_METHOD(...) template __VA_ARGS__;
#elif defined(NONET_PRECOMPILED)
#define NONET_PRECOMPILE_METHOD(...) extern template __VA_ARGS__;
#else
#define NONET_PRECOMPILE_METHOD(...)
#endif

/// Declares a heavy function of another module.
#if defined(NONET_PRECOMPILED_ALL)
#define NONET_PRECOMPILE(...) NONET_PRECOMPILE_METHOD(__VA_ARGS__)
#else
#define NONET_PRECOMPILE(...)
#endif
