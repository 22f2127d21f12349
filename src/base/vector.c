#include "base/vector.h"

// Taylor's series in Horner's form, after taking out whole quarter turns.
Vec2 nf_direction(double radians) {
    double quarters = floor(radians / (PI / 2) + 0.5);
    double rest = radians - quarters * (PI / 2);
    double cosine = 1;
    double sine = 1;
    for (int n = 16; n >= 2; n -= 2) {
        cosine = 1 - cosine * rest * rest / (n * (n - 1));
        sine = 1 - sine * rest * rest / (n * (n + 1));
    }
    Vec2 direction = {cosine, sine * rest};
    int turns = (int)(quarters - 4 * floor(quarters / 4));
    for (int i = 0; i < turns; i++) direction = left_of(direction);
    return direction;
}

// For a tangent between 0 and 1. Halving the angle twice makes the series converge quickly.
static double arctangent(double tangent) {
    for (int i = 0; i < 2; i++) tangent /= 1 + sqrt(1 + tangent * tangent);
    double sum = 0;
    for (int n = 21; n >= 1; n -= 2) sum = 1.0 / n - sum * tangent * tangent;
    return 4 * tangent * sum;
}

double nf_angle(Vec2 v) {
    double x = fabs(v.x);
    double z = fabs(v.z);
    if (x == 0 && z == 0) return 0;
    double angle = z <= x ? arctangent(z / x) : PI / 2 - arctangent(x / z);
    if (v.x < 0) angle = PI - angle;
    return v.z < 0 ? -angle : angle;
}
