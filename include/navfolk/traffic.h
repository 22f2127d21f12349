// Vehicles: cars, pedestrians and trains on the network of roads.h, and ships and planes on trajectories.
#ifndef NAVFOLK_TRAFFIC_H
#define NAVFOLK_TRAFFIC_H

#include "navfolk/roads.h"

#define NFK_MAX_VEHICLES 1000000 // counting cars that wait to depart
#define NFK_MAX_VEHICLE_SIZE 500 // metres
#define NFK_MAX_WAGONS 64
#define NFK_MAX_VEHICLE_POINTS 10000  // in its checkpoints or trajectory
#define NFK_MAX_ROUTE_ROADS 100000    // roads
#define NFK_MAX_PAVEMENT_DISTANCE 480 // metres from which an agent finds a pavement

// As a depart_position: as close behind the lane's last car as is safe, or near the end of an empty lane.
#define NFK_BEHIND_LAST (-2)

// After SUMO files are imported, the blob with this tag lists the features in them that are not modelled, as terminated
// text.
#define NFK_UNMODELLED_TAG "navfolk.unmodelled"

// Values of nfk_vehicle_def.type.
enum {
    NFK_VEHICLE_CAR = 0, // any road vehicle
    NFK_VEHICLE_PEDESTRIAN = 1,
    NFK_VEHICLE_TRAIN = 2,
    NFK_VEHICLE_SHIP = 3,
    NFK_VEHICLE_PLANE = 4
};

// What a car or pedestrian does: values of nfk_vehicle_def.job. A train always shuttles; ships and planes loop.
enum {
    NFK_JOB_ROAM = 0,    // random destinations at least 90 m away, one after another
    NFK_JOB_SHUTTLE = 1, // through `points`, and back through them
    NFK_JOB_CIRCUIT = 2, // through `points`, and round again
    NFK_JOB_TRIP = 3,    // from the first of `roads` to the last, by the quickest route; then it leaves the world
    NFK_JOB_ROUTE = 4,   // along `roads`, each of which leads to the next; then it leaves the world
    NFK_JOB_GOAL = 5,    // to the one point of `points`, where it pulls up, says `arrived` and stays
    NFK_JOB_PURSUE = 6   // a car: after `quarry` or `quarry_agent`. It says `arrived` each time that it catches up
};

typedef struct nfk_vehicle_def {
    uint32_t size;
    uint32_t type;
    const char *name;             // copied; default none
    uint64_t user;                // the host's own value, carried by events and saves but never hashed
    uint32_t job;                 // default NFK_JOB_ROAM
    uint32_t lane_users;          // it keeps to lanes that allow one of these; default NFK_USER_CAR for a car
    double length, width;         // these, down to `tilt`, default by type
    double speed;                 // top speed, in length a second
    double acceleration, braking; // in length a second squared
    double gap;                   // that it leaves to the car ahead at rest, or between wagons
    double tilt;                  // radians: the most that a ship heels or a plane banks
    uint32_t placed;        // 1: a car or pedestrian starts on the lane nearest to `position`; default 0: anywhere
    nfk_vec3 position;      // of its middle; needs `placed`
    const nfk_vec3 *points; // copied; checkpoints, a goal, a trip's stops, or a trajectory
    uint32_t point_count;
    const char *const *roads; // copied; their names, for a trip or a route
    uint32_t road_count;
    int32_t depart_lane;         // of the first road, counted from the kerb; default -1: the best
    double depart_position;      // of its front bumper along that lane; default -1: just inside it; or NFK_BEHIND_LAST
    double depart;               // the world's time at which a car enters, or later if there is no room; default 0
    const double *wagon_lengths; // default null: each as long as the locomotive
    uint32_t wagon_count;
    const double *waits;      // copied; seconds for which it stands at each checkpoint; default null: it drives through
    const double *wait_until; // copied; the world's time before which it does not leave each; default null
    nfk_vehicle quarry;       // for NFK_JOB_PURSUE, set one of these two
    nfk_agent quarry_agent;
    nfk_vec3 facing; // a placed car takes a lane that runs this way; default 0: the nearest
    // Of a car, ship or plane; default 0. A car starts no faster than it could stop for its junction or an obstacle.
    double start_speed;
    uint32_t emergency; // 1: a car may exceed limits and cross on red with care, and others make way
    double height;      // up to which it blocks sight and shots; default 0: as tall as it is wide
    nfk_agent body;     // of a pedestrian: an agent that walks to the nearest pavement and joins it; default a new one
} nfk_vehicle_def;

// The defaults of a type; docs/traffic.md lists them.
NFK_API void nfk_vehicle_def_init(const nfk_world *world, uint32_t type, nfk_vehicle_def *def, uint32_t size);

static inline nfk_vehicle_def nfk_vehicle_defaults(const nfk_world *world, uint32_t type) {
    nfk_vehicle_def def;
    nfk_vehicle_def_init(world, type, &def, sizeof def);
    return def;
}

// `vehicle` may be null. NFK_BLOCKED if a train would start on another, or on a level crossing that is in use.
NFK_API nfk_status nfk_vehicle_create(nfk_world *world, const nfk_vehicle_def *def, nfk_vehicle *vehicle);

// A pedestrian's body goes with it, unless that is an agent that joined the pavements.
NFK_API nfk_status nfk_vehicle_destroy(nfk_world *world, nfk_vehicle vehicle);

// Gives a car, pedestrian or train a new job, at any time. It reads only `job`, `points`, `waits`, `wait_until`,
// `roads` and the quarry. A trip goes from where the car is, and a fixed route must include the road that it is on.
// NFK_BLOCKED for a car that is leaving the world with others behind it, and for such a car or a train that could not
// stop in time.
NFK_API nfk_status nfk_vehicle_set_job(nfk_world *world, nfk_vehicle vehicle, const nfk_vehicle_def *def);

// Short for NFK_JOB_GOAL. A car stops on the side of the street that the goal is on, if it can get there.
NFK_API nfk_status nfk_vehicle_go_to(nfk_world *world, nfk_vehicle vehicle, nfk_vec3 goal);

// Short for NFK_JOB_PURSUE. The car roams until the quarry has departed. If that is destroyed, it says `no_path` and
// roams again.
NFK_API nfk_status nfk_vehicle_pursue(nfk_world *world, nfk_vehicle car, nfk_vehicle quarry);
NFK_API nfk_status nfk_vehicle_pursue_agent(nfk_world *world, nfk_vehicle car, nfk_agent quarry);

// The fields are those of nfk_vehicle_def.
typedef struct nfk_vehicle_traits {
    uint32_t size;
    uint32_t lane_users;
    double length, width;
    double speed;
    double acceleration, braking;
    double gap;
    uint32_t emergency;
    double height;
} nfk_vehicle_traits;

// To change a vehicle in play: get its traits, edit them and set them. It slows gently to a lower speed. Only a car can
// change its length, width, gap and users. NFK_BLOCKED if it has no room to grow, or if it is too late to weaken its
// brakes.
NFK_API nfk_status nfk_vehicle_get_traits(nfk_world *world, nfk_vehicle vehicle, nfk_vehicle_traits *def,
                                          uint32_t size);
NFK_API nfk_status nfk_vehicle_set_traits(nfk_world *world, nfk_vehicle vehicle, const nfk_vehicle_traits *def);

// Copies up to `capacity` handles, in an order that may change. Returns how many vehicles are in the world. Cars that
// wait to depart are left out.
NFK_API uint32_t nfk_vehicle_list(const nfk_world *world, nfk_vehicle *vehicles, uint32_t capacity);

// The first vehicle with that name, or null. The call looks at every vehicle, so keep the handle.
NFK_API nfk_vehicle nfk_vehicle_find(const nfk_world *world, const char *name);

// The text is good until the world next changes. A vehicle that left the world during the last nfk_world_step or
// nfk_world_advance still has its name.
NFK_API const char *nfk_vehicle_name(const nfk_world *world, nfk_vehicle vehicle);

// Bits of nfk_vehicle_pose.lights.
enum { NFK_LIGHT_BRAKE = 1 << 0, NFK_LIGHT_LEFT = 1 << 1, NFK_LIGHT_RIGHT = 1 << 2, NFK_LIGHT_SIREN = 1 << 3 };

typedef struct nfk_vehicle_pose {
    nfk_vec3 position; // the middle of its footprint
    nfk_vec3 facing;   // a unit direction along the ground
    double speed;      // in length a second
    double pitch;      // nose up
    double roll;       // right side down
    double steering;   // of the front wheels, to the right
    double length, width;
    uint32_t lights;
} nfk_vehicle_pose;

// Poses as the last step left them. A train's pose is that of its locomotive. NFK_NOT_FOUND for a car that has not
// departed.
NFK_API nfk_status nfk_vehicle_get_poses(nfk_world *world, const nfk_vehicle *vehicles, uint32_t count,
                                         nfk_vehicle_pose *poses, uint32_t stride);

// Poses for drawing: between the last two steps, by the time that nfk_world_advance has carried over.
NFK_API nfk_status nfk_vehicle_get_smooth_poses(nfk_world *world, const nfk_vehicle *vehicles, uint32_t count,
                                                nfk_vehicle_pose *poses, uint32_t stride);

// Copies the poses of up to `capacity` wagons, from the locomotive back; nfk_vehicle_info counts them.
// `smooth` is 1 for poses to draw.
NFK_API nfk_status nfk_vehicle_get_wagons(nfk_world *world, nfk_vehicle train, uint32_t smooth, nfk_vehicle_pose *poses,
                                          uint32_t capacity, uint32_t stride);

// Copies up to `capacity` points of a ship's or plane's trajectory. Returns how many it has: 0 for any other vehicle.
NFK_API uint32_t nfk_vehicle_get_trajectory(const nfk_world *world, nfk_vehicle vehicle, nfk_vec3 *points,
                                            uint32_t capacity);

// What holds a vehicle back most: values of nfk_vehicle_info.wait.
enum {
    NFK_WAIT_NONE = 0,
    NFK_WAIT_FOLLOWING = 1, // the vehicle ahead
    NFK_WAIT_SIGNAL = 2,
    NFK_WAIT_GIVING_WAY = 3,
    NFK_WAIT_STOP_SIGN = 4,
    NFK_WAIT_NO_ROOM = 5, // beyond the junction
    NFK_WAIT_PEDESTRIAN = 6,
    NFK_WAIT_TRAIN = 7,
    NFK_WAIT_OBSTACLE = 8, // an agent, an obstacle, or a car that is parked or that the host drives
    NFK_WAIT_WRONG_LANE = 9,
    NFK_WAIT_NO_ROUTE = 10,
    NFK_WAIT_TERMINUS = 11,   // a train at the end of its run
    NFK_WAIT_DEPARTURE = 12,  // it is not in the world yet
    NFK_WAIT_HOST = 13,       // the host drives it
    NFK_WAIT_DEAD = 14,       // the pedestrian's body is dead
    NFK_WAIT_CHECKPOINT = 15, // it is stopping at a checkpoint or a goal, or stands at a checkpoint
    NFK_WAIT_PARKED = 16,     // it stands at its goal
    NFK_WAIT_MAKING_WAY = 17, // for an emergency vehicle
    NFK_WAIT_TURNING = 18,    // it is turning round in the street
    NFK_WAIT_AWAY = 19        // the pedestrian is off the pavement, and the crowd moves its body
};

typedef struct nfk_vehicle_info {
    uint32_t type;
    uint32_t wait;
    nfk_vehicle for_vehicle; // the vehicle or agent that it waits for, if any
    nfk_agent for_agent;
    double waited; // seconds for which it has stood
    uint64_t user;
    const char *road; // the road that it is on or is leaving, or empty; good until the network changes
    nfk_agent body;   // the agent by which a pedestrian is seen, avoided and hurt; null beyond NFK_MAX_COORDINATE
    uint32_t wagon_count;
    uint32_t job;
    uint32_t next_checkpoint; // the one that it is heading for, counted from 0
} nfk_vehicle_info;

NFK_API nfk_status nfk_vehicle_get_info(nfk_world *world, nfk_vehicle vehicle, nfk_vehicle_info *info, uint32_t size);

// The words of the trace, such as "car" and "giving_way".
NFK_API const char *nfk_vehicle_type_name(uint32_t type);
NFK_API const char *nfk_wait_name(uint32_t wait);

// Hands a car to the host, and says where the host has put it. Call this again whenever the car moves. Other cars stop
// for it.
NFK_API nfk_status nfk_vehicle_drive(nfk_world *world, nfk_vehicle car, nfk_vec3 position, nfk_vec3 facing,
                                     double speed);

// Gives a car back to traffic, to go on with its job. NFK_OFF_MESH unless the car is within 5 m of a lane and faces
// along it; NFK_BLOCKED if the lane has no gap for it yet. A car at rest that is askew, or over the line, manoeuvres
// onto a lane. One that moves takes the lane's heading at once.
NFK_API nfk_status nfk_vehicle_release(nfk_world *world, nfk_vehicle car);

// Hands a pedestrian's body to the crowd. It is then an agent like any other, which takes orders and which cars stop
// for. NFK_NO_NAVMESH or NFK_OFF_MESH unless a navmesh for half its width, or more, lies under it.
NFK_API nfk_status nfk_pedestrian_leave(nfk_world *world, nfk_vehicle pedestrian);

// Sends the body to the nearest pavement, where the pedestrian goes on with its job. It says `no_path` if it cannot get
// there. Another order to the body calls this off.
NFK_API nfk_status nfk_pedestrian_return(nfk_world *world, nfk_vehicle pedestrian);

// Keeps `count` roaming cars within `outer` of a point. They appear between `inner` and `outer`, and vanish beyond
// `outer`, or beyond `inner` while there are too many. Call it again as the point moves. Other vehicles are left alone,
// and so is one of these once it has been given a job.
NFK_API nfk_status nfk_traffic_keep_density(nfk_world *world, nfk_vec3 centre, double inner, double outer,
                                            uint32_t count);

#endif
