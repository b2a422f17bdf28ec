// A stand-in for the second library of either compiler: NVRTC's built-ins, and hiprtc's comgr.
const int standin_builtins = 1;
