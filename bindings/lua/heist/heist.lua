-- The rules: take every coin and get back to the gate, past the guards. Lengths are the map's pixels.
local navfolk = require("navfolk")

local RADIUS = 5
local THIEF_SPEED = 60 -- pixels a second; a guard is a little slower
local REACH = 9 -- of a coin, and of the gate
local KNOCK_RANGE = 220

---@class Heist
---@field world navfolk.World
---@field ground navfolk.Query
---@field agents integer[] the thief, and then the guards
---@field poses navfolk.Pose[] of the agents
---@field states table<integer, string> of each guard's brain
---@field coins navfolk.Vec3[] that are left
---@field gate navfolk.Vec3
---@field outcome "caught"|"escaped"|nil
local Heist = {}
Heist.__index = Heist

local function build_level(map)
    local world = navfolk.new_world({ units_per_metre = map.tile })
    local walkable = {}
    for cell, tile in ipairs(map.layers.Walls) do
        walkable[cell] = tile == 0
    end
    world:level_set_grid({ columns = map.columns, rows = map.rows, cell_size = map.tile, walkable = walkable })
    world:navmesh_bake(RADIUS)
    return world
end

---@param world navfolk.World
local function post_guard(world, name, beat)
    world:waypoints_set(name, beat)
    local guard = world:agent_create({
        position = beat[1],
        radius = RADIUS,
        speed = 52,
        team = 1,
        brain = "guard",
        patrol_group = name,
        sight_range = 90,
        sight_fov = math.rad(80),
        weapon_range = 16,
        weapon_damage = 100,
        weapon_wind_up = 0.2,
        projectile_speed = 0,
    })
    world:agent_set_variable(guard, "patrol_speed", { type = "number", number = 1.6 }) -- a brain counts in metres
    return guard
end

function Heist.new(map)
    local world, gate = build_level(map), map.objects.gate[1]
    local agents = { world:agent_create({ position = gate, radius = RADIUS, team = 2, mover = "player" }) }
    for index, beat in ipairs(map.objects.beat) do
        table.insert(agents, post_guard(world, "beat " .. index, beat.points))
    end
    return setmetatable({
        world = world,
        ground = world:query_create({ radius = RADIUS }),
        agents = agents,
        poses = world:agent_get_poses(agents),
        states = {},
        coins = { unpack(map.objects.coin) },
        gate = gate,
    }, Heist)
end

local function is_near(a, b)
    return (a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 < REACH ^ 2
end

function Heist:thief_position()
    return self.world:agent_get_poses({ self.agents[1] })[1].position
end

-- The nearest walkable point to where the thief wants to be slides along walls. A short move cannot pass one.
function Heist:move_thief(x, y, seconds)
    local from, speed = self:thief_position(), THIEF_SPEED / math.max(math.sqrt(x * x + y * y), 1)
    local velocity = { x = x * speed, y = y * speed }
    local to = self.ground:nearest({ from.x + velocity.x * seconds, from.y + velocity.y * seconds }, REACH) or from
    self.world:agent_set_poses({ self.agents[1] }, { { position = to, facing = velocity, velocity = velocity } })
    for index = #self.coins, 1, -1 do
        if is_near(to, self.coins[index]) then
            table.remove(self.coins, index)
        end
    end
    self.outcome = #self.coins == 0 and is_near(to, self.gate) and "escaped" or nil
end

--- Guards who hear it come to look.
function Heist:knock()
    self.world:make_noise({ source = self.agents[1], position = self:thief_position(), range = KNOCK_RANGE })
end

--- (x, y) is the way that the player steers.
function Heist:update(seconds, x, y)
    if self.outcome then
        return
    end
    seconds = math.min(seconds, 0.1)
    self:move_thief(x, y, seconds)
    self.world:advance(seconds)
    for _, event in ipairs(self.world:events()) do
        if event.type == "state" then
            self.states[event.who] = event.name
        elseif event.type == "died" and event.who == self.agents[1] then
            self.outcome = "caught"
        end
    end
    self.world:agent_get_smooth_poses(self.agents, self.poses)
end

return Heist
