"""What lets Open MPI start more processes than there are cores, even as root."""

import os
import shutil
from pathlib import Path

HAS_MPI = bool(shutil.which("mpirun")) and Path(os.environ["PUMICE_PROGRAM"]).with_name("libpumice_mpi.so").exists()

OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    # Shared memory is all that one machine needs, and looking for networks takes longer than a case.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "^openib,ofi,uct,tcp",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}
