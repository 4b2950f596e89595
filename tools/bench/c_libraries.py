"""Translation units made of Debian's libstb-dev, libxxhash-dev and libeigen3-dev."""

from pathlib import Path

INCLUDE = Path("/usr/include")

STB = {
    "stb": "#define STB_DEFINE",
    "stb_c_lexer": "#define STB_C_LEXER_IMPLEMENTATION",
    "stb_connected_components": "#define STB_CONNECTED_COMPONENTS_IMPLEMENTATION\n"
                                "#define STBCC_GRID_COUNT_X_LOG2 10\n"
                                "#define STBCC_GRID_COUNT_Y_LOG2 10",
    "stb_ds": "#define STB_DS_IMPLEMENTATION",
    "stb_dxt": "#include <string.h>\n#define STB_DXT_IMPLEMENTATION",
    "stb_hexwave": "#define STB_HEXWAVE_IMPLEMENTATION",
    "stb_image": "#define STB_IMAGE_IMPLEMENTATION",
    "stb_image_resize": "#define STB_IMAGE_RESIZE_IMPLEMENTATION",
    "stb_image_write": "#define STB_IMAGE_WRITE_IMPLEMENTATION",
    "stb_include": "#define STB_INCLUDE_IMPLEMENTATION",
    "stb_perlin": "#define STB_PERLIN_IMPLEMENTATION",
    "stb_rect_pack": "#define STB_RECT_PACK_IMPLEMENTATION",
    "stb_sprintf": "#define STB_SPRINTF_IMPLEMENTATION",
    "stb_tilemap_editor": "#include <stdio.h>\n#include <stdlib.h>\n"
                          "#define STB_TILEMAP_EDITOR_IMPLEMENTATION\n"
                          "void draw(int, int, int, int, unsigned);\n"
                          "#define STBTE_DRAW_RECT draw\n"
                          "#define STBTE_DRAW_TILE(x, y, id, light, data) draw(x, y, id, light, 0)",
    "stb_truetype": "#define STB_TRUETYPE_IMPLEMENTATION",
    "stb_vorbis": "",
    "stb_voxel_render": "#define STB_VOXEL_RENDER_IMPLEMENTATION\n#define STBVOX_CONFIG_MODE 0",
}

EIGEN = """
#include "eigen3/Eigen/Dense"
using namespace Eigen;
MatrixXf product(const MatrixXf &a, const MatrixXf &b) { return a * b + b.transpose(); }
VectorXd solve(const MatrixXd &a, const VectorXd &b) { return a.llt().solve(b); }
Matrix4f invert(const Matrix4f &a) { return a.inverse(); }
"""


def write_sources(folder: Path) -> list[Path]:
    """The headers are reached through links, so that they do not count as the system's."""
    sources = {f"{name}.c": f'{setup}\n#include "stb/{name}.h"\n' for name, setup in STB.items()}
    sources["xxhash.c"] = ('#define XXH_STATIC_LINKING_ONLY\n#define XXH_IMPLEMENTATION\n'
                           '#include "xxhash.h"\n')
    sources["eigen.cpp"] = EIGEN
    for name in ("stb", "xxhash.h", "eigen3"):
        if not (INCLUDE / name).exists():
            raise SystemExit("this benchmark needs libstb-dev, libxxhash-dev and libeigen3-dev")
        (folder / name).symlink_to(INCLUDE / name)
    for name, text in sources.items():
        (folder / name).write_text(text)
    return [folder / name for name in sources]
