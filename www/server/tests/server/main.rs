mod relay;
mod simulated;
mod support;
