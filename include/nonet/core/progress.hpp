#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <nonet/core/index.hpp>

namespace nonet {

/// The state of a running job.
struct Progress {
    std::string_view stage = {};  ///< What is being computed.
    Index done = 0;               ///< Tasks finished in this stage.
    Index total = 0;              ///< Tasks in this stage.
    double fraction = 0;          ///< The estimated fraction of the whole job. It never decreases.
};

/// A function of a `Progress` that returns nothing, or false to cancel the job.
class ProgressCallback {
public:
    /// No callback.
    ProgressCallback(std::nullptr_t = nullptr) {}

    /// A callback that can cancel.
    template <class Function>
        requires(!std::same_as<Function, ProgressCallback> && std::predicate<Function&, const Progress&>)
    ProgressCallback(Function function) : function_(std::move(function)) {}

    /// A callback that only observes.
    template <class Function>
        requires std::is_void_v<std::invoke_result_t<Function&, const Progress&>>
    ProgressCallback(Function function) {
        if (std::function<void(const Progress&)> observer = std::move(function))
            function_ = [observer = std::move(observer)](const Progress& progress) {
                observer(progress);
                return true;
            };
    }

    /// True if there is a callback.
    explicit operator bool() const { return static_cast<bool>(function_); }

    /// Calls the callback, if any. Returns false if the job is to be cancelled.
    bool operator()(const Progress& progress) const { return !function_ || function_(progress); }

private:
    std::function<bool(const Progress&)> function_;
};

}  // namespace nonet
