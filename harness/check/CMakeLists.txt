add_library(lockbench_check STATIC
  conformance.c
  counters.c
  exclusion.c
  fifo.c
  shared_mode.c
  stage/direction.c
  stage/stage.c
  stage/steps.c
  stage/task_state.c
  stage/worker.c
  stress.c
  try_acquire.c
  wakeups.c)
target_link_libraries(lockbench_check PUBLIC lockbench_base Threads::Threads)
