// Models for scenery. Each stands on the origin, and takes its main colour from its tint.
#pragma once

#include "draw/mesh.h"

// Trees are about 5 m tall. A `far_` model has the same outline with fewer faces.
void leafy_tree(Mesh *mesh);
void far_leafy_tree(Mesh *mesh);
void pine_tree(Mesh *mesh);
void far_pine_tree(Mesh *mesh);
void bush(Mesh *mesh);
void boulder(Mesh *mesh);

// A metre each way.
void slab(Mesh *mesh);
void slatted_crate(Mesh *mesh);

// Houses are 11 m wide at most, with the street to their right (+Z).
void cottage(Mesh *mesh);
void far_cottage(Mesh *mesh);
void townhouse(Mesh *mesh);
void far_townhouse(Mesh *mesh);
void shop(Mesh *mesh);
void far_shop(Mesh *mesh);
void tenement(Mesh *mesh);
void far_tenement(Mesh *mesh);
void office_tower(Mesh *mesh);
void far_office_tower(Mesh *mesh);

// The parts of a house of any size. The ridge runs along X, and the windows come with a door.
void add_block(Mesh *mesh, vec3s size, Colour colour);
void add_windows(Mesh *mesh, vec3s size);
void add_gabled_roof(Mesh *mesh, vec3s size, Colour gables, Colour tiles);
