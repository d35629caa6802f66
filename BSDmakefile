.include "c_reference/BSDmakefile"
