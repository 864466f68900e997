# The race detector needs a C compiler.
need_debian gcc gcc libc6-dev
