target_sources(ossa PRIVATE
    apply.c
    calibrate.c
    create.c
    figure.c
    humanoid.c
    humanoid_shape.c
    joint_name.c
    neutral.c
    pairs.c
    plant.c
    slides.c
    stance.c
    survey.c)
