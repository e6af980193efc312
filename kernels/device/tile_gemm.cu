// The GEMM for GPUs. A block computes TILE_M x TILE_N elements of C, and each of its threads
// THREAD_M x THREAD_N of them in registers. While one slice of TILE_K products is multiplied from
// shared memory, the next is on its way to a second buffer.
//
// WAVE only arranges the threads so that neighbours read neighbouring words. Nothing relies on
// their running in step, so the result is right at any real wave size.
//
// Further parameters: TRANSPOSE_A and TRANSPOSE_B.

enum {
  threads = (TILE_M / THREAD_M) * (TILE_N / THREAD_N),
  lanes_m = 8,
  lanes_n = WAVE / lanes_m,
  waves_m = TILE_M / (lanes_m * THREAD_M),
  // A quad is four adjacent floats: one 128-bit access.
  quads_a = TILE_M * TILE_K / 4 / threads,
  quads_b = TILE_N * TILE_K / 4 / threads,
  // The padding spreads a transposing store over the banks.
  pitch_a = TILE_M + 4,
  pitch_b = TILE_N + 4,
  slice_floats = TILE_K * (pitch_a + pitch_b),
};

// A and B are treated alike: a slice is `width` lines of TILE_K elements. `along_k` says that the
// elements of a line are adjacent in global memory; otherwise those of neighbouring lines are.
DEVICE int line_of(int quad, int width, bool along_k) {
  const unsigned index = THREAD + quad * threads;
  return (int)(along_k ? index / (TILE_K / 4) : index % (width / 4) * 4);
}

DEVICE int depth_of(int quad, int width, bool along_k) {
  const unsigned index = THREAD + quad * threads;
  return (int)(along_k ? index % (TILE_K / 4) * 4 : index / (width / 4));
}

DEVICE Index distance_to(Index line, Index depth, Index ld, bool along_k) {
  return along_k ? line * ld + depth : depth * ld + line;
}

DEVICE bool has_aligned_quads(const GLOBAL float* first, Index ld) {
  return (size_t)first % 16 == 0 && ld % 4 == 0;
}

DEVICE void unpack(float4 quad, float* values) {
  values[0] = quad.x;
  values[1] = quad.y;
  values[2] = quad.z;
  values[3] = quad.w;
}

DEVICE float4 pack(const float* values) {
  float4 quad;
  quad.x = values[0];
  quad.y = values[1];
  quad.z = values[2];
  quad.w = values[3];
  return quad;
}

// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): offsets within one tile

// Reads this thread's share of the slice that begins at `slice`. Past the matrix it takes zeros.
DEVICE void fetch(float* staged, const GLOBAL float* slice, Index ld, int lines_left, int k_left,
                  bool is_whole, int quads, int width, bool along_k) {
  UNROLL for (int quad = 0; quad < quads; ++quad) {
    const int line = line_of(quad, width, along_k);
    const int depth = depth_of(quad, width, along_k);
    const GLOBAL float* first = slice + distance_to(line, depth, ld, along_k);
    if (is_whole) {
      unpack(*(const GLOBAL float4*)first, staged + 4 * quad);
    } else {
      const int inside = along_k ? (line < lines_left ? k_left - depth : 0)
                                 : (depth < k_left ? lines_left - line : 0);
      UNROLL for (int i = 0; i < 4; ++i) {
        staged[4 * quad + i] = i < inside ? first[i] : 0;
      }
    }
  }
}

// In shared memory the lines are always adjacent.
DEVICE void stash(const float* staged, SHARED float* slice, int quads, int width, bool along_k) {
  const int pitch = width + 4;
  UNROLL for (int quad = 0; quad < quads; ++quad) {
    SHARED float* first =
        slice + depth_of(quad, width, along_k) * pitch + line_of(quad, width, along_k);
    if (along_k) {
      UNROLL for (int i = 0; i < 4; ++i) {
        first[i * pitch] = staged[4 * quad + i];
      }
    } else {
      *(SHARED float4*)first = pack(staged + 4 * quad);
    }
  }
}

// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)

// A thread's lines come in quads, interleaved with those of the other lanes.
DEVICE int spread(int index, int lanes) {
  return index / 4 * 4 * lanes + index % 4;
}

DEVICE void multiply(float* sums, const SHARED float* a_lines, const SHARED float* b_lines) {
  UNROLL for (int p = 0; p < TILE_K; ++p) {
    float a_values[THREAD_M];
    float b_values[THREAD_N];
    UNROLL for (int i = 0; i < THREAD_M; i += 4) {
      unpack(*(const SHARED float4*)(a_lines + p * pitch_a + spread(i, lanes_m)), a_values + i);
    }
    UNROLL for (int j = 0; j < THREAD_N; j += 4) {
      unpack(*(const SHARED float4*)(b_lines + p * pitch_b + spread(j, lanes_n)), b_values + j);
    }
    UNROLL for (int j = 0; j < THREAD_N; ++j) {
      UNROLL for (int i = 0; i < THREAD_M; ++i) {
        sums[j * THREAD_M + i] = FMA(a_values[i], b_values[j], sums[j * THREAD_M + i]);
      }
    }
  }
}

DEVICE void update_quad(GLOBAL float* first, const float* sums, int inside, bool is_aligned,
                        float alpha, float beta) {
  if (is_aligned && inside >= 4) {
    float values[4] = {0, 0, 0, 0};
    if (beta != 0) {
      unpack(*(const GLOBAL float4*)first, values);
    }
    UNROLL for (int i = 0; i < 4; ++i) {
      values[i] = FMA(alpha, sums[i], beta * values[i]);
    }
    *(GLOBAL float4*)first = pack(values);
  } else {
    UNROLL for (int i = 0; i < 4; ++i) {
      if (i < inside) {
        update(first + i, sums[i], alpha, beta);
      }
    }
  }
}

TEAM_KERNEL(threads) KERNEL_NAME(GEMM_PARAMETERS) {
  SHARED_ARRAY float slices[2 * slice_floats];

  const Index tiles_m = (m - 1) / TILE_M + 1;
  const Index tiles_n = (n - 1) / TILE_N + 1;
  const Index tile = first_block + BLOCK;
  const Index member = tile / (tiles_m * tiles_n);
  const int top = (int)(tile % tiles_m) * TILE_M;
  const int left = (int)(tile / tiles_m % tiles_n) * TILE_N;
  a += a_offset + member * a_stride + distance_to(top, 0, lda, TRANSPOSE_A);
  b += b_offset + member * b_stride + distance_to(left, 0, ldb, !TRANSPOSE_B);
  c += c_offset + member * c_stride + left * ldc + top;
  m -= top;
  n -= left;
  const bool a_is_whole = m >= TILE_M && has_aligned_quads(a, lda);
  const bool b_is_whole = n >= TILE_N && has_aligned_quads(b, ldb);

  const int wave = THREAD / WAVE;
  const int lane = THREAD % WAVE;
  const int row = wave % waves_m * lanes_m * THREAD_M + lane % lanes_m * 4;
  const int column = wave / waves_m * lanes_n * THREAD_N + lane / lanes_m * 4;

  float sums[THREAD_M * THREAD_N] = {0};
  float a_staged[4 * quads_a];
  float b_staged[4 * quads_b];
  fetch(a_staged, a, lda, m, k, false, quads_a, TILE_M, TRANSPOSE_A);
  fetch(b_staged, b, ldb, n, k, false, quads_b, TILE_N, !TRANSPOSE_B);

  // One barrier is enough: a buffer is written again only after the barrier of the turn between.
  NO_UNROLL for (int buffer = 0; k > 0; buffer = slice_floats - buffer) {
    SHARED float* a_slice = slices + buffer;
    SHARED float* b_slice = a_slice + TILE_K * pitch_a;
    stash(a_staged, a_slice, quads_a, TILE_M, TRANSPOSE_A);
    stash(b_staged, b_slice, quads_b, TILE_N, !TRANSPOSE_B);
    BARRIER();

    k -= TILE_K;
    a += distance_to(0, TILE_K, lda, TRANSPOSE_A);
    b += distance_to(0, TILE_K, ldb, !TRANSPOSE_B);
    fetch(a_staged, a, lda, m, k, a_is_whole && k >= TILE_K, quads_a, TILE_M, TRANSPOSE_A);
    fetch(b_staged, b, ldb, n, k, b_is_whole && k >= TILE_K, quads_b, TILE_N, !TRANSPOSE_B);
    multiply(sums, a_slice + row, b_slice + column);
  }

  const bool c_is_aligned = has_aligned_quads(c, ldc);
  UNROLL for (int j = 0; j < THREAD_N; ++j) {
    UNROLL for (int i = 0; i < THREAD_M; i += 4) {
      const int y = row + spread(i, lanes_m);
      const int x = column + spread(j, lanes_n);
      update_quad(c + x * ldc + y, sums + j * THREAD_M + i, x < n ? m - y : 0, c_is_aligned, alpha,
                  beta);
    }
  }
}
