"""python examples/porespy_permeability.py: from a PoreSpy image to its permeability and its flow field."""

import porespy

import pumice

image = porespy.generators.blobs(shape=[64, 48, 48], porosity=0.4, blobiness=0.7, seed=1)  # True is pore

# PoreSpy calls the first index x. The fields come back indexed like the image.
result = pumice.permeability(
    image, order="xyz", voxel_size="5 um", axes="x", viscosity="1 mPa s", pressure_gradient="1 kPa/m"
)
print(result)

mean_velocity = result.velocity["x"][..., 0].mean()
print(f"Permeability: {result.permeability['x'].mD:.1f} mD")
print(f"By Darcy's law from the field: {1e-3 * mean_velocity / 1000 / 9.869233e-16:.1f} mD")
