"""What the build does on a Mac and on Windows, as far as Linux can show it."""

from support.program import ROOT, Program

cmake = Program("cmake")


def write_script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def test_msvc_is_refused_before_anything_is_looked_for(tmp_path):
    result = cmake.run("-S", ROOT, "-B", tmp_path, "-DMSVC=ON")
    assert result.returncode != 0 and "does not support MSVC" in result.stderr
    assert "Found" not in result.stdout


def test_homebrew_s_keg_only_libraries_are_found(tmp_path):
    write_script(tmp_path / "bin/brew", f"echo '{tmp_path}'")
    kegs = {"libpq": "libpq", "libmariadb": "mariadb-connector-c", "sqlite3": "sqlite",
            "libssl": "openssl@3"}
    for module, formula in kegs.items():
        folder = tmp_path / "opt" / formula / "lib/pkgconfig"
        folder.mkdir(parents=True)
        (folder / f"{module}.pc").write_text(f"Name: {module}\nDescription:\nVersion: 999\n")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(mac LANGUAGES NONE)
        include("{ROOT}/cmake/IdmillHomebrew.cmake")
        find_package(PkgConfig REQUIRED)
        pkg_check_modules(clients REQUIRED {" ".join(f"{module}=999" for module in kegs)})""")
    options = {"env": {"HOMEBREW_PREFIX": str(tmp_path)}, "cwd": tmp_path}
    cmake("-B", "mac", "-DAPPLE=ON", **options)
    assert "was not found" in cmake.fails(1, "-B", "linux", **options)


def test_a_mac_gets_the_formulae_that_it_lacks(tmp_path):
    write_script(tmp_path / "bin/uname", "echo Darwin")
    write_script(tmp_path / "bin/brew",
                 f'[ "$1" = --prefix ] && echo "{tmp_path}" || echo brew "$@"')
    (tmp_path / "opt/cmake").mkdir(parents=True)

    def ensure(packages):
        return Program("bash").run(
            "-euc", f"PATH=$0:$PATH; source scripts/lib/packages.sh; ensure_packages {packages}",
            tmp_path / "bin", cwd=ROOT)

    result = ensure("${library_packages[@]} ${cli_packages[@]} ${db_packages[@]}")
    assert result.returncode == 0
    installed = set(result.stderr.partition("brew install")[2].split())
    assert {"ninja", "nlohmann-json", "libpq"} <= installed and "cmake" not in installed
    result = ensure("cmake libfaketime")
    assert result.returncode == 1 and "Debian's libfaketime" in result.stderr
