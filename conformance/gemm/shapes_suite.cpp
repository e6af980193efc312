// Sizes at which a library changes its kernel, its blocking or its number of threads.

#include "conformance/gemm/trial_suite.h"

namespace gpuvet::conformance {
namespace {

class ShapeSuite : public TrialSuite {
 protected:
  /// Every m and n up to `largest`, but for those that are both within `done`.
  void add_dense(std::int64_t done, std::int64_t largest) {
    for (std::int64_t m = 1; m <= largest; ++m) {
      for (std::int64_t n = m <= done ? done + 1 : 1; n <= largest; ++n) {
        for (const GemmProblem& form : list_.forms()) {
          for (const Style style : all_styles) {
            list_.add(form, {m, n, list_.between(1, largest)}, style);
          }
        }
      }
    }
  }

  /// Each of `sizes` as m, as n and as k, with the other two among them as well.
  void add_mixed(const std::vector<std::int64_t>& sizes, int rounds) {
    for (int round = 0; round < rounds; ++round) {
      const auto [m, n, k] =
          std::array{list_.shuffled(sizes), list_.shuffled(sizes), list_.shuffled(sizes)};
      for (std::size_t i = 0; i < sizes.size(); ++i) {
        list_.add(list_.next_form(), {m[i], n[i], k[i]}, list_.next_style());
      }
    }
  }

  /// A size is as likely to be below 10 as to be from 10 to 100.
  void add_random(int count, int largest_bits) {
    const auto size = [&] { return list_.between(1, 1 << list_.between(1, largest_bits)); };
    for (int i = 0; i < count; ++i) {
      list_.add(list_.next_form(), {size(), size(), size()}, Style::varied);
    }
  }
};

using shapes = ShapeSuite;

TEST_P(shapes, dense) {
  add_dense(0, 18);
  expect_listed();
}

TEST_P(shapes, edges) {
  std::vector<std::int64_t> sizes = edge_sizes(80, 8192);
  for (std::int64_t size = 19; size < 79; ++size) {
    sizes.push_back(size);
  }
  std::ranges::sort(sizes);
  for (const std::int64_t size : sizes) {
    const std::int64_t other = size > 600 ? 6 : 36;
    for (int axis = 0; axis < 3; ++axis) {
      // The layouts take turns, since one is the other with m and n swapped.
      for (std::int64_t form = size % 2 * 4; form < size % 2 * 4 + 4; ++form) {
        const Shape shape{list_.between(1, other), list_.between(1, other),
                          list_.between(1, other)};
        list_.add(list_.forms()[form], with_size(shape, axis, size), list_.next_style());
      }
    }
  }
  expect_listed();
}

TEST_P(shapes, tiles) {
  add_mixed(edge_sizes(16, 128), 4);
  add_mixed(edge_sizes(64, 256), 2);
  expect_listed();
}

TEST_P(shapes, random) {
  add_random(400, 8);
  expect_listed();
}

// Past 2^16, 2^19 and 2^21, where launch grids have run out.
TEST_P(shapes, skinny) {
  for (const std::int64_t size : {(1 << 16) + 3, (1 << 17) + 1}) {
    for (int axis = 0; axis < 3; ++axis) {
      list_.add(list_.next_form(), with_size({1, 1, 1}, axis, size), Style::plain);
      list_.add(list_.next_form(), with_size({3, 2, 2}, axis, size), Style::scaled);
    }
  }
  // For int8, MKL packs a kilobyte for each step of n or k, so those wait for the full tier.
  for (int axis = 0; axis < (list_.dtype() == DType::int8 ? 1 : 3); ++axis) {
    list_.add(list_.forms()[axis], with_size({1, 1, 1}, axis, (1 << 21) + 67), Style::plain);
  }
  expect_listed();
}

TEST_P(shapes, batches) {
  for (const std::int64_t batch : {2, 3, 8, 17, 33, 65, 129, 257, 1025}) {
    for (const Style style : all_styles) {
      const std::int64_t size = batch > 65 ? 6 : batch > 3 ? 20 : 140;
      list_.add(list_.next_form(),
                {list_.between(1, size), list_.between(1, size), list_.between(1, size)}, style,
                batch);
    }
  }
  for (const std::int64_t batch : {65'536, 70'001}) {
    list_.add(list_.next_form(), {2, 1, 2}, batch % 2 == 0 ? Style::plain : Style::scaled, batch);
  }
  expect_listed();
}

TEST_P(shapes, large) {
  for (const GemmProblem& form : list_.forms()) {
    list_.add(form, {list_.between(257, 400), list_.between(257, 400), list_.between(257, 400)},
              list_.next_style());
  }
  for (const Shape shape : {Shape{512, 512, 512},
                            {515, 517, 519},
                            {67, 65, 4099},
                            {2051, 2049, 5},
                            {1031, 1027, 1029}}) {
    list_.add(list_.next_form(), shape,
              shape.m == 515 || shape.m == 1031 ? Style::scaled : Style::plain);
  }
  expect_listed();
}

GPUVET_FOR_EACH_TYPE(shapes);

using full = ShapeSuite;

TEST_P(full, dense) {
  add_dense(18, 40);
  expect_listed();
}

TEST_P(full, tiles) {
  add_mixed(edge_sizes(16, 256), 16);
  add_mixed(edge_sizes(192, 1024), 2);
  expect_listed();
}

TEST_P(full, random) {
  add_random(3000, 9);
  expect_listed();
}

TEST_P(full, skinny) {
  for (int axis = 0; axis < 2; ++axis) {
    for (const GemmProblem& form : list_.forms()) {
      list_.add(form, with_size({2, 2, 2}, axis, (1 << 21) + 67), Style::plain);
    }
    if (list_.dtype() != DType::int8) {
      list_.add(list_.forms()[axis], with_size({1, 1, 1}, axis, (1 << 24) + 259), Style::plain);
    }
  }
  list_.add(list_.next_form(), {1, 2, 1}, Style::plain, (1 << 20) + 1);
  expect_listed();
}

// An offset passes 2^31 elements and then 2^32, and a line's length in bytes passes 2^31.
TEST_P(full, far_lines) {
  // Each operand, with the size that counts its lines in the forms NN and TT.
  for (const auto& [storage, axes] : {std::pair{&GemmProblem::a, std::array{2, 0}},
                                      {&GemmProblem::b, {1, 2}},
                                      {&GemmProblem::c, {1, 1}}}) {
    for (const std::size_t transposed : {0, 1}) {
      const GemmProblem& form = list_.forms()[3 * transposed];
      for (const std::int64_t lines : {3, 5}) {
        (list_.add(form, {lines, lines, lines}, Style::scaled).problem.*storage).ld =
            (1 << 30) + 16;
      }
      const Shape vector = with_size({3, 1, 2}, axes[transposed], 2050);
      (list_.add(form, vector, Style::scaled).problem.*storage).ld = 1 << 20;
    }
  }
  expect_listed();
}

TEST_P(full, far_members) {
  for (const auto& [batch, stride] :
       {std::pair{3, (1LL << 30) + 16}, {2, (1LL << 31) + 16}, {2, (1LL << 32) + 16}}) {
    for (const auto storage : {&GemmProblem::a, &GemmProblem::b, &GemmProblem::c}) {
      (list_.add(list_.next_form(), {5, 4, 3}, Style::scaled, batch).problem.*storage)
          .batch_stride = stride;
    }
  }
  expect_listed();
}

// Over 2^31 elements with no gaps, in A and then in C.
TEST_P(full, huge_input) {
  list_.add(list_.forms()[0], {65'540, 1, 32'772}, Style::plain);
  expect_listed();
}

TEST_P(full, huge_output) {
  list_.add(list_.forms()[0], {65'540, 32'772, 1}, Style::plain);
  expect_listed();
}

TEST_P(full, large) {
  list_.add(list_.next_form(), {8195, 8193, 9}, Style::plain);
  list_.add(list_.next_form(), {2051, 2049, 2053}, Style::scaled);
  list_.add(list_.next_form(), {4096, 4096, 4096}, Style::plain);
  expect_listed();
}

INSTANTIATE_TEST_SUITE_P(, full,
                         testing::ValuesIn(subject.worker->config().conformance_tier() == Tier::full
                                               ? type_cases()
                                               : std::vector<TypeCase>{}),
                         case_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(full);

}  // namespace
}  // namespace gpuvet::conformance
