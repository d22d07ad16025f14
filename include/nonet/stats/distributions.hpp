#pragma once

#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

namespace nonet {

/// The inverse of the standard normal distribution function.
inline double normal_quantile(double probability) {
    return Eigen::numext::ndtri(probability);
}

/// P(|T| >= |t|) for Student's T: the incomplete beta function I_x(df / 2, 1 / 2), x = df / (df + t^2).
inline double student_t_p_value(double t, double degrees_of_freedom) {
    return Eigen::numext::betainc(degrees_of_freedom / 2, 0.5,
                                  degrees_of_freedom / (degrees_of_freedom + t * t));
}

}  // namespace nonet
