CASE(CaughtAsPaddlesException) {
  bool caught = false;
  try {
    TORCH_CHECK(false, "message");
  } catch (const common::PD_Exception&) {
    caught = true;
  }
  SHOW(caught);
}
