#include <cmath>
#include <limits>

#include <nonet/kernel/diffusion_kernel.hpp>

#include "support/networks.hpp"
#include "support/reference.hpp"
#include "support/test.hpp"

namespace nonet::test {

TEMPLATE_TEST_CASE("diffusion kernels agree with SciPy's expm", "", float, double, long double) {
    for (const auto& network : reference("diffusion")) {
        const Dense<TestType> adjacency = to_matrix<TestType>(network["adjacency"]);
        const Sparse<TestType> sparse = adjacency.sparseView();
        for (const auto& expected : network["kernels"]) {
            const auto gamma = static_cast<TestType>(expected["gamma"].template get<double>());
            for (const Route route : {Route::automatic, Route::sparse, Route::dense}) {
                CAPTURE(network["name"].dump(), gamma, route);
                const Dense<TestType> kernel = diffusion_kernel(adjacency, gamma, {.route = route});
                CHECK(max_difference(kernel, to_matrix(expected["kernel"])) < tolerance<TestType>);
                CHECK(kernel == kernel.transpose());
                CHECK(max_difference(diffusion_kernel(sparse, gamma, {.route = route}), kernel) <
                      tolerance<TestType>);
            }
        }
    }
}

TEMPLATE_TEST_CASE("a large star's kernel has its closed form", "", float, double) {
    // L has eigenvalues 0, n, and 1 for every contrast between leaves.
    const Index nodes = 300;
    const auto n = static_cast<double>(nodes);
    const double gamma = GENERATE(0.5, 5.0, 20.0, 64.0, 128.0);
    const double hub_decay = std::exp(-n / gamma);
    const double leaf_decay = std::exp(-1 / gamma);
    Eigen::MatrixXd expected =
        Eigen::MatrixXd::Constant(nodes, nodes, 1 / n + hub_decay / (n * (n - 1)) - leaf_decay / (n - 1));
    expected.diagonal().array() += leaf_decay;
    expected.row(0).setConstant((1 - hub_decay) / n);
    expected.col(0).setConstant((1 - hub_decay) / n);
    expected(0, 0) = (1 + hub_decay * (n - 1)) / n;
    for (const Route route : {Route::sparse, Route::dense})
        CHECK(max_difference(diffusion_kernel(make_star_network<TestType>(nodes),
                                              static_cast<TestType>(gamma), {.route = route}),
                             expected) < tolerance<TestType>);
}

TEMPLATE_TEST_CASE("extreme weights and gammas give the limits of diffusion", "", float, double) {
    // Two triangles and an isolated node.
    const Sparse<TestType> network =
        adjacency_matrix<TestType>(7, {{0, 1}, {1, 2}, {0, 2, 0.5}, {3, 4}, {4, 5}, {3, 5}});
    Eigen::MatrixXd stationary = Eigen::MatrixXd::Identity(7, 7);
    stationary.block(0, 0, 3, 3).setConstant(1.0 / 3);
    stationary.block(3, 3, 3, 3).setConstant(1.0 / 3);
    CHECK(max_difference(diffusion_kernel(Sparse<TestType>(network * 1e9F), 1), stationary) <
          tolerance<TestType>);
    CHECK(max_difference(diffusion_kernel(network, std::numeric_limits<TestType>::min()), stationary) <
          tolerance<TestType>);

    const Sparse<TestType> scaled_down = network * 1e-12F;
    for (const Route route : {Route::sparse, Route::dense}) {
        CHECK_THAT(diffusion_kernel(scaled_down, 1, {.route = route})(0, 2), WithinRel(0.5e-12, 1e-5));
        CHECK(max_difference(diffusion_kernel(scaled_down, 1e-12F, {.route = route}),
                             diffusion_kernel(network, 1)) < 1e-6);
    }
    CHECK(diffusion_kernel(Sparse<TestType>(3, 3), 1).isIdentity(0));
}

TEMPLATE_TEST_CASE("the routes agree on random networks, and diffuse applies the kernel", "", float, double) {
    RandomStream random(GENERATE(1, 2));
    for (const Index edges : {150, 2000, 24000}) {
        const Sparse<TestType> network = draw_weighted_network<TestType>(230, edges, random);
        const auto gamma = static_cast<TestType>(random.uniform(0.001, 0.004) * static_cast<double>(edges));
        const Dense<TestType> kernel = diffusion_kernel(network, gamma, {.route = Route::dense});
        const Dense<TestType> vectors = draw_normal_matrix<TestType>(230, 19, random);
        CHECK(max_difference(diffusion_kernel(network, gamma, {.route = Route::sparse}), kernel) <
              tolerance<TestType>);
        CHECK(max_difference(kernel.rowwise().sum(), Eigen::VectorXd::Ones(230)) < tolerance<TestType>);
        for (const Route route : {Route::sparse, Route::dense})
            CHECK(max_difference(diffuse(network, gamma, vectors, {.route = route}), kernel * vectors) <
                  4 * tolerance<TestType>);
    }
}

TEST_CASE("a dense kernel keeps eleven digits, though its highest terms are multiplied in float") {
    RandomStream random;
    const Index nodes = 90;
    const double spread = GENERATE(0.1, 0.7, 0.95);
    Vector<double> strengths(nodes);
    for (double& value : strengths) value = random.uniform(1 - spread, 1);
    Dense<double> network = strengths * strengths.transpose();
    for (double& weight : network.reshaped()) weight *= random.uniform();
    network.triangularView<Eigen::StrictlyUpper>() = network.transpose();
    network.diagonal().setZero();
    const double gamma = network.sum() / nodes * GENERATE(0.5, 1, 4);

    Dense<double> exponent = network / gamma;
    exponent.diagonal() = -exponent.rowwise().sum();
    Dense<double> taylor = Dense<double>::Identity(nodes, nodes);
    for (int k = 40; k > 0; --k) taylor = Dense<double>::Identity(nodes, nodes) + exponent * taylor / k;
    CHECK(max_difference(diffusion_kernel(network, gamma, {.route = Route::dense}), taylor) < 1e-11);
}

TEST_CASE("a product in strips equals the general product, in place and on any number of threads") {
    RandomStream random;
    Eigen::MatrixXf a = draw_normal_matrix<float>(730, 730, random) / 30;
    a.triangularView<Eigen::StrictlyUpper>() = a.transpose();
    Eigen::MatrixXf serial(730, 730);
    Eigen::MatrixXf threaded = a;
    const auto map_square = [](Eigen::MatrixXf& matrix) {
        return detail::SquareMap<float>(matrix.data(), 730, 730);
    };
    detail::multiply_symmetric(map_square(a), map_square(a), map_square(serial), {.threads = 1});
    detail::multiply_symmetric(map_square(a), map_square(threaded), map_square(threaded), {.threads = 2});
    CHECK(max_difference(serial, Eigen::MatrixXf(a * a)) < 1e-5);
    CHECK(threaded == serial);
}

TEST_CASE("a kernel does not depend on storage order, the diagonal or the threads") {
    RandomStream random;
    const Sparse<double> network = draw_weighted_network(210, 900, random);
    const Route route = GENERATE(Route::sparse, Route::dense);
    const Eigen::MatrixXd kernel =
        diffusion_kernel(network, 3, {.route = route, .execution = {.threads = 1}});
    CHECK(diffusion_kernel(network, 3, {.route = route, .execution = {.threads = 4}}) == kernel);

    Eigen::MatrixXd padded = Eigen::MatrixXd::Ones(215, 215);
    padded.topLeftCorner(210, 210) = network;
    padded.diagonal().setConstant(std::nan(""));
    const auto block = padded.topLeftCorner(210, 210);
    CHECK(max_difference(diffusion_kernel(block, 3, {.route = route}), kernel) < 1e-12);
    CHECK(max_difference(diffusion_kernel(block.transpose(), 3, {.route = route}), kernel) < 1e-12);
    CHECK(max_difference(diffusion_kernel(network.transpose(), 3, {.route = route}), kernel) < 1e-12);
}

TEST_CASE("the triangles of a dense network that differ by rounding are averaged") {
    Eigen::MatrixXd network{{0, 1, 0}, {1, 0, 2}, {0, 2, 0}};
    const Eigen::MatrixXd kernel = diffusion_kernel(network, 2, {.route = Route::dense});
    network(0, 1) += 1e-6;
    network(1, 0) -= 1e-6;
    CHECK(max_difference(diffusion_kernel(network, 2, {.route = Route::dense}), kernel) < 1e-10);
}

TEST_CASE("the progress of a diffusion rises once from 0 to 1") {
    RandomStream random;
    const Sparse<double> network = draw_weighted_network(40, 300, random);
    for (const Route route : {Route::sparse, Route::dense})
        for (const double gamma : {0.01, 5.0})  // At 0.01 the squaring ends early.
            check_progress([&](const Execution& execution) {
                diffusion_kernel(network, gamma, {.route = route, .execution = execution});
            });
}

TEST_CASE("diffusion rejects invalid input and names the argument") {
    Eigen::MatrixXd network{{0, 1, 0}, {1, 0, 2}, {0, 2, 0}};
    CHECK_THROWS_WITH(diffusion_kernel(network, 0), "gamma must be positive and finite, got 0");
    CHECK_THROWS_WITH(diffusion_kernel(network, std::nan("")), contains_text("gamma"));
    CHECK_THROWS_WITH(diffusion_kernel(network, 1e-9, {.route = Route::sparse}),
                      contains_text("options.route must not be sparse"));
    CHECK_THROWS_WITH(diffusion_kernel(network.topRows(2), 1), contains_text("2 x 3"));
    CHECK_THROWS_WITH(diffuse(network, 1, Eigen::MatrixXd::Ones(2, 1).eval()),
                      "vectors must have 3 rows, one per node, got 2");
    CHECK_THROWS_WITH(diffusion_kernel(network, 1, {.execution = {.memory_limit = 10}}),
                      contains_text("memory"));
    network(0, 1) = network(1, 0) = 1e-30;
    CHECK_THROWS_WITH(diffusion_kernel(network, 1e-40), contains_text("orders of magnitude"));
    network(0, 1) = 1;
    CHECK_THROWS_WITH(diffusion_kernel(network, 1), contains_text("symmetric"));
    for (const double weight : {-1.0, std::nan(""), std::numeric_limits<double>::infinity()}) {
        network(0, 1) = network(1, 0) = weight;
        CHECK_THROWS_WITH(diffusion_kernel(network, 1), contains_text("between nodes 0 and 1"));
    }
}

}  // namespace nonet::test
