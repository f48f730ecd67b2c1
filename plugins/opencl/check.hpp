// OpenCL 1.2 through its C++ bindings, which own the handles and return error codes.
#pragma once

#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <haarness/sdk/status.hpp>

#include <string>

namespace haarness::opencl {

inline const char* cause_of(cl_int error) {
  switch (error) {
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is not available";
    case CL_INVALID_BUFFER_SIZE:
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "the device is out of memory";
    case CL_OUT_OF_HOST_MEMORY:
      return "the host is out of memory";
    case CL_OUT_OF_RESOURCES:
    case CL_INVALID_COMMAND_QUEUE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "the device was lost or is out of resources";
    default:
      return "the driver refused";
  }
}

// `doing` completes "could not ...".
inline void check(cl_int error, const char* doing, haarness_status status = HAARNESS_FAILED) {
  if (error == CL_SUCCESS) return;
  throw sdk::Failure(status, std::string("could not ") + doing + ": " + cause_of(error) +
                                 " (OpenCL error " + std::to_string(error) + ")");
}

}  // namespace haarness::opencl
