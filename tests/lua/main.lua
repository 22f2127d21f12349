-- The module's tests. LÖVE runs them with no window. The argument is the hash that guard_yard.c printed.
local navfolk = require("navfolk")

local tests = {}

local function equal(found, expected)
    if found ~= expected then
        error(("expected %s, but found %s"):format(tostring(expected), tostring(found)), 2)
    end
end

local function refuses(message, call, ...)
    local succeeded, fault = pcall(call, ...)
    if succeeded or not fault:find(message, 1, true) then
        error(("expected the error %q, but found %s"):format(message, tostring(fault)), 2)
    end
end

local function yard(threads)
    local world = navfolk.new_world({ units_per_metre = 16 }, threads)
    world:level_set_floor({ { 0, 0 }, { 640, 0 }, { 640, 320 }, { 0, 320 } })
    world:level_add_wall({ { 300, 100 }, { 340, 100 }, { 340, 220 }, { 300, 220 } }, 48)
    world:navmesh_bake(8)
    return world, world:agent_create({ position = { 50, 160 }, name = "Zoë" })
end

local function has_event(world, kind)
    for _, event in ipairs(world:events()) do
        if event.type == kind then
            return event
        end
    end
end

function tests.the_guard_reaches_the_hash_of_c(hash)
    local world = navfolk.new_world({ axes = "y_up_left_handed" })
    world:level_set_floor({ { 0, 0, 0 }, { 40, 0, 0 }, { 40, 0, 20 }, { 0, 0, 20 } })
    world:level_add_wall({ { 19, 0, 6 }, { 21, 0, 6 }, { 21, 0, 14 }, { 19, 0, 14 } }, 3)
    world:navmesh_bake(0.5)
    world:waypoints_set(nil, { { 3, 0, 3 }, { 37, 0, 3 }, { 37, 0, 17 }, { 3, 0, 17 } })
    world:agent_create({
        name = "guard",
        brain = "guard",
        position = { 3, 0, 10 },
        team = 1,
        sight_range = 15,
        weapon_range = 8,
    })
    local at, west = { x = 24, y = 0, z = 10 }, { -1, 0, 0 }
    local thief, ground = world:agent_create({ position = at, team = 2, mover = "player" }), world:query_create()
    while not has_event(world, "died") and world:time() < 120 do
        at = assert(ground:line(at, { at.x - 1 / 60, 0, at.z }))
        world:agent_set_poses({ thief }, { { position = at, facing = west, velocity = west } })
        world:advance(1 / 60)
    end
    equal(world:hash(), hash)
end

function tests.an_agent_arrives_on_threads()
    local world, walker = yard(3)
    world:agent_go_to(walker, { x = 600, y = 160 })
    local poses = world:agent_get_poses({ walker, walker })
    local position = poses[1].position
    while not has_event(world, "arrived") and world:time() < 30 do
        world:step()
    end
    equal(has_event(world, "arrived").who, walker)
    equal(#world:agent_get_poses({ walker }, poses), 1)
    assert(position.x > 590, "the tables are filled again")
    equal(world:agent_get_steering({ walker })[1].activity, "arrived")
end

function tests.definitions_keep_what_a_table_leaves_out()
    local world, walker = yard()
    world:agent_set_def(walker, { speed = 20, brain = "guard", user = navfolk.ALL_TEAMS - 1 })
    world:agent_set_def(walker, { avoids = false, brain = false })
    world:agent_set_def(walker, world:agent_get_def(walker))
    local def = world:agent_get_def(walker)
    equal(table.concat({ def.name, def.speed, tostring(def.avoids), def.mover }, " "), "Zoë 20 false navfolk")
    equal(def.user, navfolk.ALL_TEAMS - 1)
    equal(def.brain or "", "")
    equal(world:agent_find("nobody"), nil)
    local points = { { 0, 0 }, { 30, 0 }, { 0, 30 } }
    local door = world:obstacle_create({
        shape = "polygon",
        position = { 99, 99 },
        points = points,
        open_to = navfolk.ALL_TEAMS,
    })
    equal(#world:obstacle_get_def(door).points, 3)
end

function tests.queries_return_a_status()
    local query = yard():query_create()
    collectgarbage() -- the query keeps its world
    local path, status = query:path({ 50, 160 }, { 600, 160 })
    assert(path and status == "ok" and #path.points > 2 and #path.links == #path.points)
    equal(select(2, query:path({ 50, 160 }, { 6000, 160 })), "off_mesh")
    local stop, line = query:line({ 50, 160 }, { 600, 160 })
    assert(stop and line == "blocked" and stop.x < 300)
    equal(math.floor(select(3, query:nearest({ -2, 160 }, 50)) + 0.5), 10)
end

function tests.state_comes_back()
    local world = yard()
    world:blob_set("game", "a\0b")
    local hash, save, checkpoint = world:hash(), world:save(), world:checkpoint_create()
    checkpoint:take()
    world:step()
    checkpoint:restore()
    equal(world:hash(), hash)
    local other = navfolk.new_world()
    other:load(save)
    equal(other:hash(), hash)
    equal(other:blob_get("game"), "a\0b")
end

function tests.lists_cross_both_ways()
    local world, walker = yard()
    world:brain_set("copy", world:brain_get("sentry"))
    world:agent_set_def(walker, { brain = "copy" })
    world:step()
    equal(world:agent_get_thought(walker).state, "watch")
    equal(world:region_get_agents({ position = { 50, 160 } })[1], walker)
    equal(world:draw({ "navmesh", "agents" }).lines[1].layer, "navmesh")
    world:roads_set({ roads = { { name = "high", points = { { -1600, -500 }, { 1600, -500 } } } } })
    local car = world:vehicle_create({ type = "car", job = "route", roads = { "high#0" } })
    world:advance(0.2)
    equal(world:vehicle_get_info(car).road, "high#0")
end

function tests.a_group_needs_no_facing()
    local world, walker = yard()
    local group = world:group_create()
    world:group_add(group, { walker })
    world:group_go_to(group, { 120, 160 })
    while not has_event(world, "arrived") and world:time() < 30 do
        world:step()
    end
    equal(has_event(world, "arrived").group, group)
    equal(#world:jump_list(), 0)
end

function tests.mistakes_say_what_and_where()
    local world, walker = yard()
    refuses("main.lua:", function()
        world:navmesh_bake(-1)
    end)
    refuses("call it with a colon, as world:step", world.step)
    refuses("call it with a colon", world.step, world:query_create())
    refuses('def has no field "sped"', world.agent_create, world, { sped = 3 })
    refuses("mover must be one of host, navfolk, player", world.agent_create, world, { mover = "me" })
    refuses("goal must be a point", world.agent_go_to, world, walker, 3, 4)
    refuses("team must be a whole number", world.agent_create, world, { team = -1 })
    refuses("name must be a string with no zero byte", world.agent_find, world, "a\0b")
    refuses("it takes 0 arguments", world.step, world, 1 / 60)
    refuses("step_rate", navfolk.new_world, { step_rate = 0 })
    world:agent_destroy(walker)
    refuses("(stale)", world.agent_stop, world, walker)
    equal(world:link_get_def(navfolk.LEAPS_ID).enabled, true)
end

function tests.short_arrays_are_refused()
    local world, walker = yard()
    local points = { { 0, 0 }, { 9, 0 }, { 0, 9 } }
    refuses(
        "walkable has 1 items, and needs 4",
        world.level_set_grid,
        world,
        { columns = 2, rows = 2, walkable = { 1 } }
    )
    refuses("walkable has 1 items, and needs 4", world.level_set_cells, world, 0, 0, 2, 2, { true })
    refuses("poses has 0 items, and needs 1", world.agent_set_poses, world, { walker }, {})
    refuses("must come in 3s", world.level_set_triangles, world, points, { 0, 1 })
    refuses("indices has 3 items, and needs 6", world.navmesh_add, world, { indices = { 0, 1, 2 }, polygon_count = 2 })
    refuses(
        "indices has 1 items, and needs 5",
        world.navmesh_add,
        world,
        { indices = { 0 }, polygon_count = 1, polygon_sizes = { 5 } }
    )
    refuses("waits has 1 items, and needs 3", world.vehicle_create, world, { points = points, waits = { 1 } })
    refuses("there is room for 2", world.network_set, world, { footpaths = { { corners = { 1, 2, 3 } } } })
end

function tests.objects_end_in_any_order()
    local world = yard(2)
    local query, checkpoint = world:query_create(), world:checkpoint_create()
    world:query_create()
    local goal = setmetatable({}, {
        __index = function()
            world:destroy()
            return 1
        end,
    })
    refuses("the query has been destroyed", query.height, query, goal)
    refuses("the checkpoint has been destroyed", checkpoint.take, checkpoint)
    refuses("the world has been destroyed", world.events, world)
    query:destroy()
    for _ = 1, 20 do
        yard(2):checkpoint_create():take()
        collectgarbage()
    end
end

-- A crash ends the whole run.
function tests.every_method_survives_any_arguments()
    local random, worked, refused = love.math.newRandomGenerator(1), 0, 0
    local names = {}
    for name in pairs(getmetatable((yard())).__index) do
        names[#names + 1] = name ~= "destroy" and name or nil
    end
    table.sort(names)
    for _, name in ipairs(names) do
        local world, walker = yard()
        local odd =
            { walker, 0, 1, -1, 0 / 0, 2 ^ 32 - 1, "", "guard", true, {}, { 60, 60 }, { walker }, { {} }, print }
        for _ = 1, 200 do
            local arguments, count = {}, random:random(0, 4)
            for index = 1, count do
                arguments[index] = odd[random:random(#odd + 1)]
            end
            local succeeded = pcall(world[name], world, unpack(arguments, 1, count))
            worked, refused = worked + (succeeded and 1 or 0), refused + (succeeded and 0 or 1)
        end
    end
    assert(worked > 1000 and refused > 1000)
end

function love.errorhandler(message)
    print(debug.traceback(message, 2))
    os.exit(1)
end

function love.load(arguments)
    for _, test in pairs(tests) do
        test(arguments[1])
    end
    print("the Lua module passes, and its guard reaches " .. arguments[1])
    love.event.quit()
end
