// A parser for the SVG and HTML that nonet writes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <nonet/plot/svg/canvas.hpp>

#include "support/test.hpp"

namespace nonet::test {

/// An element of SVG or HTML.
struct Element {
    std::string tag;
    std::map<std::string, std::string> attributes;
    std::string text;     ///< Still escaped.
    std::string tooltip;  ///< The text of its title.

    [[nodiscard]] double get_number(const std::string& key) const { return std::stod(attributes.at(key)); }
};

/// The elements of markup, which must be well formed.
class ParsedMarkup {
public:
    explicit ParsedMarkup(const std::string& markup) {
        std::vector<std::size_t> open;
        bool is_well_formed = true;
        for (std::size_t offset = markup.find('<'); offset != std::string::npos && is_well_formed;) {
            const std::size_t end = markup.find('>', offset);
            const std::size_t next = markup.find('<', end);
            const std::string inside = markup.substr(offset + 1, end - offset - 1);
            offset = next;
            if (inside.starts_with('/')) {
                is_well_formed = !open.empty() && elements_[open.back()].tag == inside.substr(1);
                if (is_well_formed) open.pop_back();
            } else if (!inside.starts_with('!') && !inside.starts_with("meta")) {
                elements_.push_back(parse(inside, markup.substr(end + 1, next - end - 1)));
                if (inside == "title") elements_[open.back()].tooltip = elements_.back().text;
                if (!inside.ends_with('/')) open.push_back(elements_.size() - 1);
            }
        }
        REQUIRE(is_well_formed);
        REQUIRE(open.empty());
    }

    explicit ParsedMarkup(const plot::Figure& figure) : ParsedMarkup(figure.svg()) {}

    [[nodiscard]] std::vector<Element> find_all(const std::string& tag) const {
        std::vector<Element> found = elements_;
        std::erase_if(found, [&](const Element& element) { return element.tag != tag; });
        return found;
    }

    /// The first element with this text or tooltip.
    [[nodiscard]] Element get_by_text(const std::string& content) const {
        const Element* found = find(content);
        INFO(content);
        REQUIRE(found != nullptr);
        return *found;
    }

    [[nodiscard]] bool has_text(const std::string& content) const {
        if (find(content) == nullptr) UNSCOPED_INFO("not drawn: " << content);
        return find(content) != nullptr;
    }

    /// How many horizontal texts overlap another or leave the picture.
    [[nodiscard]] int count_collisions() const {
        std::vector<plot::detail::Rectangle> boxes;
        int count = 0;
        for (Element& text : find_all("text")) {
            if (text.attributes.contains("transform")) continue;
            const double size = text.attributes.contains("font-size") ? text.get_number("font-size") : 12;
            const double width = plot::detail::estimate_text_width(text.text, size);
            const std::string anchor = text.attributes["text-anchor"];
            const double left = text.get_number("x") - (anchor == "end"      ? width
                                                        : anchor == "middle" ? width / 2
                                                                             : 0);
            const plot::detail::Rectangle box{left, text.get_number("y") - 0.8 * size, left + width,
                                              text.get_number("y") + 0.2 * size};
            for (const plot::detail::Rectangle& other : boxes) count += box.overlaps(other) ? 1 : 0;
            if (box.left < 0 || box.top < 0 || box.right > elements_[0].get_number("width") ||
                box.bottom > elements_[0].get_number("height"))
                ++count;
            boxes.push_back(box);
        }
        return count;
    }

private:
    [[nodiscard]] const Element* find(const std::string& content) const {
        for (const Element& element : elements_)
            if (element.text == content || element.tooltip == content) return &element;
        return nullptr;
    }

    static Element parse(const std::string& inside, std::string text) {
        Element element{inside.substr(0, inside.find(' ')), {}, std::move(text), {}};
        for (std::size_t offset = inside.find(' '), equals = 0;
             (equals = inside.find("=\"", offset)) != std::string::npos;) {
            const std::size_t close = inside.find('"', equals + 2);
            element.attributes[inside.substr(offset + 1, equals - offset - 1)] =
                inside.substr(equals + 2, close - equals - 2);
            offset = close + 1;
        }
        return element;
    }

    std::vector<Element> elements_;
};

/// A name that would be markup, a formula and a control code, and how a picture must spell it.
inline const std::string unsafe_name = "=<i>\"&\x01";
inline const std::string unsafe_name_escaped = "=&lt;i&gt;&quot;&amp;␁";

}  // namespace nonet::test
