find_package(PkgConfig REQUIRED)
pkg_check_modules(ODE REQUIRED IMPORTED_TARGET GLOBAL ode)

ossa_add_library(ossa_ode
    character.c
    constraints.c
    contacts.c)
target_link_libraries(ossa_ode PUBLIC ossa PkgConfig::ODE)
