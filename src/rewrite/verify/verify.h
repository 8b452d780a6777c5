// Reads the finished output as a stranger would, and checks it against the original.
#pragma once

#include "rewrite/emit/output.h"

Error *verify_output(const Output *output, unsigned threads);
