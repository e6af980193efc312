// The GEMM for CPU devices, where a work-item is a core. Each takes one block of C. For DEPTH
// products at a time it packs its rows of A to stay in the L2 cache, and COLUMNS of B to stay in L1,
// and keeps two vectors of WIDTH rows by COLUMNS in registers.

#define JOIN_NOW(first, second) first##second
#define JOIN(first, second) JOIN_NOW(first, second)
#define Vector JOIN(float, WIDTH)
#define load(address) JOIN(vload, WIDTH)(0, address)
#define store(vector, address) JOIN(vstore, WIDTH)(vector, 0, address)

// OpenCL's own prefetch() does nothing on PoCL.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define fetch_ahead(address) __builtin_prefetch((const void*)(size_t)(address), 0, 2)
#else
#define fetch_ahead(address)
#endif

enum {
  line_floats = 16,  // Of the cache.
  panel_rows = 2 * WIDTH,
  b_pitch = DEPTH + line_floats,  // So that the columns fall into different cache sets.
};

// Each panel is `depth` runs of panel_rows elements, with the last row repeated to fill it.
DEVICE void pack_a(SHARED float* panels, const GLOBAL float* a, Index lda, bool transposed,
                   int rows, int depth) {
  const int whole = transposed ? 0 : rows / panel_rows * panel_rows;
  for (int p = 0; p < depth; ++p) {
    for (int top = 0; top < whole; top += panel_rows) {
      SHARED Vector* run = (SHARED Vector*)(panels + top * depth + p * panel_rows);
      run[0] = load(a + p * lda + top);
      run[1] = load(a + p * lda + top + WIDTH);
    }
  }
  const Index row_step = transposed ? lda : 1;
  const Index p_step = transposed ? 1 : lda;
  for (int top = whole; top < rows; top += panel_rows) {
    for (int p = 0; p < depth; ++p) {
      UNROLL for (int i = 0; i < panel_rows; ++i) {
        panels[top * depth + p * panel_rows + i] =
            a[min(top + i, rows - 1) * row_step + p * p_step];
      }
    }
  }
}

DEVICE void pack_b(SHARED float* panel, const GLOBAL float* b, Index ldb, bool transposed,
                   int columns, int depth) {
  const Index column_step = transposed ? 1 : ldb;
  const Index p_step = transposed ? ldb : 1;
  for (int j = 0; j < COLUMNS; ++j) {
    const GLOBAL float* column = b + min(j, columns - 1) * column_step;
    int p = 0;
    for (; !transposed && p + WIDTH <= depth; p += WIDTH) {
      *(SHARED Vector*)(panel + j * b_pitch + p) = load(column + p);
    }
    for (; p < depth; ++p) {
      panel[j * b_pitch + p] = column[p * p_step];
    }
  }
}

// One of `shares` parts of the next columns, so that they arrive while this panel is in use.
DEVICE void fetch_share(const GLOBAL float* b, Index ldb, int depth, int share, int shares) {
  for (int j = share; j < COLUMNS; j += shares) {
    for (int p = 0; p < depth; p += line_floats) {
      fetch_ahead(b + j * ldb + p);
    }
  }
}

DEVICE void update_vector(GLOBAL float* c, Vector sums, int rows, float alpha, float beta) {
  if (rows >= WIDTH) {
    store(beta == 0 ? alpha * sums : fma((Vector)alpha, sums, beta * load(c)), c);
  } else {
    float lanes[WIDTH];
    store(sums, lanes);
    NO_UNROLL for (int i = 0; i < rows; ++i) {
      update(c + i, lanes[i], alpha, beta);
    }
  }
}

DEVICE void multiply(const SHARED Vector* a_panel, const SHARED float* b_panel, int depth,
                     GLOBAL float* c, Index ldc, int rows, int columns, float alpha, float beta,
                     int vectors) {
  Vector sums[COLUMNS][2];
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    sums[j][0] = sums[j][1] = 0;
    fetch_ahead(c + j * ldc);
    fetch_ahead(c + j * ldc + WIDTH);
    fetch_ahead(c + j * ldc + panel_rows - 1);
  }
  _Pragma("unroll 4") for (int p = 0; p < depth; ++p) {
    UNROLL for (int j = 0; j < COLUMNS; ++j) {
      UNROLL for (int i = 0; i < vectors; ++i) {
        sums[j][i] = fma(a_panel[2 * p + i], (Vector)b_panel[j * b_pitch + p], sums[j][i]);
      }
    }
  }
  UNROLL for (int j = 0; j < COLUMNS; ++j) {
    UNROLL for (int i = 0; i < vectors; ++i) {
      if (j < columns) {
        update_vector(c + j * ldc + i * WIDTH, sums[j][i], rows - i * WIDTH, alpha, beta);
      }
    }
  }
}

TEAM_KERNEL(1) KERNEL_NAME(GEMM_PARAMETERS, int transpose_a, int transpose_b, int block_rows,
                           int block_columns, SHARED Vector* scratch) {
  SHARED float* b_panel = (SHARED float*)scratch;
  SHARED float* a_panels = b_panel + COLUMNS * b_pitch;

  const Index blocks_m = (m - 1) / block_rows + 1;
  const Index blocks_n = (n - 1) / block_columns + 1;
  const Index block = first_block + BLOCK;
  const Index member = block / (blocks_m * blocks_n);
  const int top = (int)(block % blocks_m) * block_rows;
  const int left = (int)(block / blocks_m % blocks_n) * block_columns;
  a += a_offset + member * a_stride + top * (transpose_a ? lda : 1);
  b += b_offset + member * b_stride + left * (transpose_b ? 1 : ldb);
  c += c_offset + member * c_stride + left * ldc + top;
  m = min(m - top, block_rows);
  n = min(n - left, block_columns);

  do {
    // Even steps of whole vectors, since a last short one would cost a whole pass over C.
    const int steps = (k - 1) / DEPTH + 1;
    const int depth = k <= DEPTH ? k : ((k - 1) / steps / WIDTH + 1) * WIDTH;
    pack_a(a_panels, a, lda, transpose_a, m, depth);
    for (int x = 0; x < n; x += COLUMNS) {
      pack_b(b_panel, b + x * (transpose_b ? 1 : ldb), ldb, transpose_b, n - x, depth);
      for (int y = 0; y < m; y += panel_rows) {
        if (!transpose_b) {
          fetch_share(b + (x + COLUMNS) * ldb, ldb, depth, y / panel_rows, (m - 1) / panel_rows + 1);
        }
        const SHARED Vector* a_panel = (const SHARED Vector*)(a_panels + y * depth);
        GLOBAL float* corner = c + x * ldc + y;
        if (m - y > WIDTH) {
          multiply(a_panel, b_panel, depth, corner, ldc, m - y, n - x, alpha, beta, 2);
        } else {
          multiply(a_panel, b_panel, depth, corner, ldc, m - y, n - x, alpha, beta, 1);
        }
      }
    }
    a += depth * (transpose_a ? 1 : lda);
    b += depth * (transpose_b ? ldb : 1);
    k -= depth;
    beta = 1;
  } while (k > 0);
}
