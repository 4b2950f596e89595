// RUN: %python %S/Inputs/expect.py %polycover %s
#include <algorithm>
#include <array>
#include <cstring>
#include <istream>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <vector>

void show(const float *);
void mayThrow();

//> out: full -overlap
std::unique_ptr<float[]> uniquePointer(int n) {
  std::unique_ptr<float[]> out(new float[n]);
  for (int i = 0; i < n; ++i) {
    mayThrow();
    out[i] = 1;
  }
  return out;
}

//> out: partial gap missed=1
std::unique_ptr<float[]> uniquePointerShort(std::size_t n) {
  std::unique_ptr<float[]> out(new float[n + 1]);
  std::fill_n(out.get(), n, 1.0f);
  return out;
}

//> out: conditional gap
float *released(const float *in, int n) {
  std::unique_ptr<float[]> out(new float[n]);
  std::copy_n(in, n / 2 * 2, out.get());
  return out.release();
}

//> out: full dead-write
std::unique_ptr<float[]> valueInitialized(const float *in, int n) {
  auto out = std::make_unique<float[]>(n);
  std::transform(in, in + n, out.get(), [](float x) { return 2 * x; });
  return out;
}

//> out: full rank=2
float *zeroedMatrix(int w, int h) {
  float *out = new float[std::size_t(w) * h]();
  return out;
}

//> out: full -overlap
int *algorithms(const int *in, int n) {
  int *out = new int[4 * n];
  std::iota(out, out + n, 0);
  int *next = std::reverse_copy(in, in + n, out + n);
  next = std::copy(in, in + n, next);
  std::generate(next, out + 4 * n, [&] { return n; });
  return out;
}

//> out: full
unsigned char *byteFill(int n) {
  auto *out = new unsigned char[n];
  std::fill(out, out + n, static_cast<unsigned char>(7));
  return out;
}

template <int Tile, typename Body> static void forTiles(int n, Body body) {
  for (int begin = 0; begin < n; begin += Tile)
    body(begin, std::min(begin + Tile, n));
}

//> out: full -overlap
float *lambdaOverTiles(int n) {
  float *out = new float[n];
  forTiles<32>(n, [&](int begin, int end) {
    for (int i = begin; i < end; ++i)
      out[i] = 0;
  });
  return out;
}

//> out: partial gap
float *lambdaSkipsOne(int n) {
  float *out = new float[n];
  forTiles<32>(n, [=](int begin, int end) {
    std::fill(out + begin + 1, out + end, 0.0f);
  });
  return out;
}

//> table: full
void rangeFor() {
  std::array<float, 12> table;
  for (float &entry : table)
    entry = 0;
  show(table.data());
}

//> table: partial gap missed=3 rank=2
void nestedArrays() {
  std::array<std::array<float, 3>, 4> table;
  for (int i = 0; i < 3; ++i)
    table.at(i).fill(1);
  show(table[0].data());
}

//> table: partial gap missed=1
std::array<int, 40> returnedInMemory() {
  std::array<int, 40> table;
  std::fill(table.begin() + 1, table.end(), 0);
  return table;
}

//> table: partial gap missed=1
std::array<int, 4> returnedInRegisters() {
  std::array<int, 4> table;
  table[0] = table[1] = table[2] = 0;
  return table;
}

//> row: partial missed=1
//> table: full
void references(float (&row)[3], std::array<int, 5> &table) {
  row[0] = row[1] = 0;
  table.fill(0);
}

//> out: full
float *throwsOnOddSizes(int n) {
  if (n % 2)
    throw std::invalid_argument("odd");
  float *out = new float[n];
  for (int i = 0; i < n; i += 2)
    out[i] = out[i + 1] = 0;
  return out;
}

//> out: unknown
float *swallowsExceptions(int n) {
  float *out = new float[n];
  try {
    mayThrow();
    std::fill(out, out + n, 0.0f);
  } catch (...) {
  }
  return out;
}

struct View {
  float *data;
  int stride;
  float &operator()(int y, int x) const { return data[y * stride + x]; }
};

//> out: full rank=2
float *throughView(int w, int h) {
  float *out = new (std::nothrow) float[w * h];
  if (!out)
    return nullptr;
  View view{out, w};
  for (int y = 0; y < h; ++y)
    for (int x = 0; x < w; ++x)
      view(y, x) = 0;
  return out;
}

//> out: partial gap missed=1
float *sizeOfVector(const std::vector<float> &in) {
  float *out = new float[in.size() + 1];
  std::copy(in.begin(), in.end(), out);
  return out;
}

//> values: absent
std::vector<int> spareCapacity(int n) {
  std::vector<int> values;
  values.reserve(n);
  values.push_back(1);
  return values;
}

struct Point {
  float x = 0, y = 0;
};

//> out: full
Point *constructed(int n) {
  Point *out = new Point[n];
  return out;
}

float sample(int);

//> out: partial gap missed=1
std::unique_ptr<float[]> returnedInPlace(int n) {
  std::unique_ptr<float[]> out(new float[n]);
  for (int i = 1; i < n; ++i)
    out[i] = sample(i);
  return out;
}

struct Span {
  float *data;
  size_t size;
  Span from(size_t first) const { return {data + first, size - first}; }
};

//> out: full
float *spanInRegisters(size_t n) {
  float *out = new float[n];
  Span rest = Span{out, n}.from(n / 2);
  std::fill_n(out, n / 2, 0);
  std::fill_n(rest.data, rest.size, 1);
  return out;
}

struct Owner {
  size_t size;
  double *data;
  Owner(const Owner &);
};

//> this->data: full
Owner::Owner(const Owner &other) : size(other.size), data(new double[other.size]) {
  std::copy_n(other.data, size, data);
}

//> out: full
char *countOfALibrary(std::istream &in) {
  std::streamsize n = in.gcount();
  char *out = new char[n + 1]();
  out[n] = 1;
  return out;
}
