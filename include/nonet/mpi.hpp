// Clusters: an executor that distributes tasks among MPI ranks. Link `nonet::mpi`.
#pragma once

#include <nonet/mpi/cluster.hpp>
