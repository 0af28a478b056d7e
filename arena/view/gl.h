// OpenGL's functions, linked directly: libOpenGL passes each to whichever context is current.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include "GL/glcorearb.h"
