// Collecting and sorting directed links, for both procedures.
#pragma once

#include <algorithm>
#include <concepts>
#include <string_view>
#include <tuple>
#include <vector>

#include <nonet/core/parallel_for.hpp>
#include <nonet/labnet/result.hpp>

namespace nonet::labnet::detail {

/// The links from some lasso fits. `LinkType` is a `Link` or derives from one.
template <class LinkType>
struct LinkList {
    std::vector<LinkType> links = {};
    bool converged = true;  // True if all of those fits converged.
};

/// Runs tasks that return a `LinkList`, and concatenates their values.
template <TaskFunction Task>
TaskValue<Task> collect_links(const Execution& execution, std::string_view stage, Index task_count,
                              const Task& task) {
    TaskValue<Task> all;
    parallel_for(execution, stage, task_count, task, [&](Index, const TaskValue<Task>& list) {
        all.links.insert(all.links.end(), list.links.begin(), list.links.end());
        all.converged &= list.converged;
    });
    return all;
}

/// By descending score, then by source and target.
template <class LinkType>
void sort_by_score(std::vector<LinkType>& links) {
    std::ranges::sort(links, [](const LinkType& a, const LinkType& b) {
        return std::tie(b.score, a.source, a.target) < std::tie(a.score, b.source, b.target);
    });
}

/// One link for each pair, in its direction of higher score, sorted by `sort_by_score`.
///
/// @param links  With positive scores, each ordered pair at most once.
/// @param merge  (that link, its reverse or a default link) updates the first. A pair is dropped if its
///               score becomes 0.
template <class LinkType, std::invocable<LinkType&, const LinkType&> Merge>
std::vector<LinkType> merge_links(std::vector<LinkType> links, Merge merge) {
    const auto get_pair = [](const LinkType& link) {
        return std::tuple(std::min(link.source, link.target), std::max(link.source, link.target));
    };
    std::ranges::sort(links, [&](const LinkType& a, const LinkType& b) {
        if (get_pair(a) != get_pair(b)) return get_pair(a) < get_pair(b);
        return std::tie(b.score, a.source) < std::tie(a.score, b.source);
    });
    std::size_t pair_count = 0;
    for (std::size_t i = 0; i < links.size(); ++i) {
        LinkType link = links[i];
        const bool has_reverse = i + 1 < links.size() && get_pair(links[i + 1]) == get_pair(link);
        merge(link, has_reverse ? links[++i] : LinkType{});
        if (link.score > 0) links[pair_count++] = link;
    }
    links.resize(pair_count);
    sort_by_score(links);
    return links;
}

}  // namespace nonet::labnet::detail
