/* The C interface between the Haarness host and its plugins.
 *
 * A plugin is a shared library, haarness-NAME.so, that exports haarness_plugin_entry and links
 * nothing from the host. It is never unloaded. No exception may leave it.
 *
 * A struct that starts with `size` grows only at its end: its writer sets `size` to sizeof the
 * struct it was compiled with, and its reader touches nothing past that. Other structs are frozen.
 * A pointer argument is borrowed for the call, unless its comment gives it a longer life.
 */
#ifndef HAARNESS_PLUGIN_H
#define HAARNESS_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HAARNESS_ABI_VERSION 1

/* ---- Errors and options ---------------------------------------------------------------------- */

typedef int32_t haarness_status;
enum {
  HAARNESS_OK = 0,
  HAARNESS_FAILED = 1,
  HAARNESS_BAD_OPTION = 2,  /* the user must change a setting */
  HAARNESS_UNAVAILABLE = 3, /* this machine lacks the driver, device or instruction set */
  HAARNESS_UNSUPPORTED = 4, /* the backend declines this node */
  HAARNESS_DAMAGED = 5      /* an input is damaged or cut short */
};

/* Receives the cause, as one NUL-terminated UTF-8 line, whenever the status is not HAARNESS_OK. */
typedef struct haarness_error {
  char message[1024];
} haarness_error;

/* An option that a plugin takes. The host checks each setting against it before passing it on. */
typedef struct haarness_option {
  const char* name;
  const char* help;
  const char* const* choices; /* NULL-terminated; NULL where the value is not one of a list */
  int64_t minimum, maximum;   /* the value is an integer in this range, unless both are 0 */
} haarness_option;

typedef struct haarness_setting {
  const char* name;
  const char* value;
} haarness_setting;

/* ---- Arrays ---------------------------------------------------------------------------------- */

typedef int32_t haarness_type;
enum {
  HAARNESS_U8 = 1,
  HAARNESS_U16 = 2,
  HAARNESS_I32 = 3,
  HAARNESS_I64 = 4,
  HAARNESS_F32 = 5,
  HAARNESS_F64 = 6,
  HAARNESS_LIST = 7 /* as many items as the frame gives; the op defines the item */
};

/* Arrays have at least one element and fewer than 2^31. A list's width and height are 0. */
typedef struct haarness_shape {
  haarness_type type;
  int32_t width, height;
} haarness_shape;

typedef uint32_t haarness_memory;
enum {
  HAARNESS_HOST = 1,
  HAARNESS_PINNED = 2, /* host memory, which the backend that allocated it transfers directly */
  HAARNESS_CUDA = 4,   /* `data` is a device pointer */
  HAARNESS_OPENCL = 8  /* `data` is a cl_mem of the backend's context */
};

/* Row y starts offset_bytes + y * stride_bytes into `data`, aligned for its element type and no
 * further. What lies between and around the rows is neither read nor written. */
typedef struct haarness_buffer {
  haarness_memory memory;
  void* data;
  size_t offset_bytes;
  size_t stride_bytes;
} haarness_buffer;

/* ---- Graphs ---------------------------------------------------------------------------------- */

typedef int32_t haarness_role;
enum {
  HAARNESS_INTERNAL = 0, /* stays inside the plan, and need not exist in memory at all */
  HAARNESS_INPUT = 1,    /* read from the frame's buffer */
  HAARNESS_OUTPUT = 2    /* written to the frame's buffer; later nodes may read it too */
};

typedef struct haarness_value {
  uint32_t size;
  haarness_role role;
  haarness_shape shape;
} haarness_value;

#define HAARNESS_ABSENT (-1)

/* haarness/ops.h defines the built-in ops. Inputs and outputs are indices into the graph's values,
 * or HAARNESS_ABSENT where the op calls them optional. */
typedef struct haarness_node {
  uint32_t size;
  const char* op;
  const void* params; /* the op's own struct, or NULL */
  const int32_t* inputs;
  const int32_t* outputs;
  int32_t input_count, output_count;
} haarness_node;

/* A node comes after those whose outputs it reads. The host has checked everything in here. */
typedef struct haarness_graph {
  uint32_t size;
  const haarness_value* const* values;
  const haarness_node* const* nodes;
  int32_t value_count, node_count;
} haarness_graph;

/* What varies from one run of a plan to the next. A plan remembers nothing: whatever an op needs
 * from an earlier frame is one of the graph's inputs. */
typedef struct haarness_frame {
  uint32_t size;
  /* One for each value; those of lists and internal values are ignored. An output overlaps no other
   * buffer. The memory they name stays valid, and untouched by the host, until `wait` returns. */
  const haarness_buffer* buffers;
} haarness_frame;

/* ---- Backends -------------------------------------------------------------------------------- */

typedef struct haarness_backend haarness_backend; /* any number of threads at once */
typedef struct haarness_plan haarness_plan;       /* one thread at a time */

typedef struct haarness_request {
  uint32_t size;
  const haarness_setting* settings;
  int32_t setting_count;
  /* Set when the host chose the backend, not the user. The backend is then unavailable unless it
   * finds the kind of device that its `estimate` assumes. */
  int32_t automatic;
} haarness_request;

/* A device or instruction set that a backend can run on, on this machine. */
typedef struct haarness_device {
  uint32_t size;
  const char* description;
  haarness_setting selector; /* name is NULL where there is nothing to select */
} haarness_device;

typedef struct haarness_backend_info {
  uint32_t size;
  const char* description; /* lives as long as the backend */
  haarness_memory memory;  /* the kinds that it can allocate; all take HOST and PINNED buffers */
  int32_t slots;           /* how many frames in flight keep it busy */
} haarness_backend_info;

typedef struct haarness_cost {
  uint32_t size;
  double start_seconds; /* to open the backend and plan */
  double frame_seconds; /* sustained, transfers included */
} haarness_cost;

typedef struct haarness_backend_api {
  uint32_t size;
  const haarness_option* options;
  int32_t option_count;

  /* Calls `found` for each device. HAARNESS_UNAVAILABLE says why there is none. */
  haarness_status (*devices)(void (*found)(void* context, const haarness_device* device),
                             void* context, haarness_error* error);
  /* A rough cost, given without starting any device. If NULL, `auto` never picks the backend. */
  haarness_status (*estimate)(const haarness_request* request, const haarness_graph* graph,
                              haarness_cost* cost, haarness_error* error);

  haarness_status (*open)(const haarness_request* request, haarness_backend** backend,
                          haarness_backend_info* info, haarness_error* error);
  /* Called after its plans are destroyed and its memory is released. */
  void (*close)(haarness_backend* backend);

  /* HAARNESS_UNSUPPORTED, with the reason, unless it can compute the node exactly. */
  haarness_status (*supports)(haarness_backend* backend, const haarness_graph* graph, int32_t node,
                              haarness_error* error);
  /* Every node is supported. The graph, and all that it points to, outlives the plan. */
  haarness_status (*plan)(haarness_backend* backend, const haarness_graph* graph, int32_t slots,
                          haarness_plan** plan, haarness_error* error);
  /* Waits for frames in flight, if any. */
  void (*destroy)(haarness_plan* plan);

  /* Starts a frame in an idle slot. The work may be done here, in `wait`, or in between. */
  haarness_status (*submit)(haarness_plan* plan, int32_t slot, const haarness_frame* frame,
                            haarness_error* error);
  /* Returns when the slot's outputs are written. The slot is then idle, even after a failure. */
  haarness_status (*wait)(haarness_plan* plan, int32_t slot, haarness_error* error);
  /* After `wait`: a list output, in any order, in host memory valid until the slot's next frame. */
  const void* (*list)(haarness_plan* plan, int32_t slot, int32_t value, size_t* count);

  /* These three may be NULL if haarness_backend_info.memory is 0. */
  haarness_status (*allocate)(haarness_backend* backend, haarness_memory memory, size_t bytes,
                              void** data, haarness_error* error);
  void (*release)(haarness_backend* backend, haarness_memory memory, void* data);
  /* Copies between any two kinds of memory that the backend takes, and returns when it is done. */
  haarness_status (*copy)(haarness_backend* backend, const haarness_shape* shape,
                          const haarness_buffer* from, const haarness_buffer* to,
                          haarness_error* error);
} haarness_backend_api;

/* ---- Sources --------------------------------------------------------------------------------- */

typedef struct haarness_source haarness_source; /* one thread at a time */

/* The largest picture that a source may give. */
enum { HAARNESS_MAX_SIDE = 65535, HAARNESS_MAX_PIXELS = 1 << 28 };

enum { HAARNESS_GRAY = 1, HAARNESS_YUV = 2, HAARNESS_RGB = 3 };

/* A picture as it is stored, from which the host makes deep, raw and colour images. */
typedef struct haarness_samples {
  uint32_t size;
  int32_t model; /* gray, YUV or RGB */
  int32_t width, height;
  int32_t white;   /* the largest sample that the depth allows; 1 to 65,535 */
  int32_t limited; /* luma is 16 to 235 and chroma 16 to 240, times 2^(bits - 8) */
  /* Rows are packed tight. U and V have a sample for each 2^shift pixels or part of that. */
  const uint16_t* planes[3];
  int32_t chroma_shift_x, chroma_shift_y;
  double red_share, blue_share; /* of luma, in the YUV matrix */
  double pixel_aspect;          /* a pixel's width over its height; 0 if unknown */
  /* To show it, swap its axes first, and then mirror the result. */
  int32_t transpose, flip_x, flip_y;
} haarness_samples;

typedef struct haarness_source_request {
  uint32_t size;
  const char* path; /* a file's literal name */
  int32_t threads;  /* the most that may decode; 0 leaves it to the source */
  /* Unless this is NULL, it outlives the source, `read` is not called, and `next` fills it in. The
   * planes stay valid until the next call. U and V are needed only if `colour` is set. */
  haarness_samples* samples;
  int32_t colour;
} haarness_source_request;

typedef struct haarness_source_info {
  uint32_t size;
  int64_t frame_count; /* an estimate; 0 if unknown */
  const char* notice;  /* a choice that the user should hear of, or ""; lives as the source does */
} haarness_source_info;

typedef struct haarness_picture {
  uint32_t size;
  int32_t end; /* set, alone, when no picture is left */
  haarness_shape shape;
  int64_t time_us; /* the timestamp less the container's start */
} haarness_picture;

typedef struct haarness_source_api {
  uint32_t size;
  haarness_status (*open)(const haarness_source_request* request, haarness_source** source,
                          haarness_source_info* info, haarness_error* error);
  void (*close)(haarness_source* source);
  /* Decodes the next picture. A damaged input gives every picture that it can, and then
   * HAARNESS_DAMAGED in place of the end. */
  haarness_status (*next)(haarness_source* source, haarness_picture* picture,
                          haarness_error* error);
  /* Writes the picture that `next` described, upright and as full-range luma, to host memory. */
  haarness_status (*read)(haarness_source* source, const haarness_buffer* luma,
                          haarness_error* error);
} haarness_source_api;

/* ---- The entry point ------------------------------------------------------------------------- */

/* Static data. `size` and `abi_version` keep their places in every version of this interface. */
typedef struct haarness_plugin {
  uint32_t size;
  uint32_t abi_version;
  const char* summary;
  const haarness_backend_api* backend; /* or NULL */
  const haarness_source_api* source;   /* or NULL */
} haarness_plugin;

__attribute__((visibility("default"))) const haarness_plugin* haarness_plugin_entry(void);

#ifdef __cplusplus
}
#endif

#endif
