-- Heist: the window, the keys and the picture. heist.lua has the rules.
local Heist = require("heist")
local tiled = require("tiled")

local ZOOM = 2
local MARKS = { investigate = "?", search = "?", attack = "!" }
local ENDINGS = { caught = "Caught! R plays again.", escaped = "You got away with it all! R plays again." }

local graphics = love.graphics
local map, scenery, game, shows_paths, last_status

local function paint_scenery()
    local image = graphics.newImage("tiles.png")
    local batch = graphics.newSpriteBatch(image)
    for _, layer in ipairs({ map.layers.Ground, map.layers.Walls }) do
        for cell, tile in ipairs(layer) do
            if tile > 0 then
                local quad = graphics.newQuad((tile - 1) * map.tile, 0, map.tile, map.tile, image:getDimensions())
                batch:add(quad, (cell - 1) % map.columns * map.tile, math.floor((cell - 1) / map.columns) * map.tile)
            end
        end
    end
    return batch
end

function love.load()
    io.stdout:setvbuf("line")
    graphics.setDefaultFilter("nearest", "nearest")
    map = tiled.read(love.filesystem.read("heist.tmx"))
    scenery, game = paint_scenery(), Heist.new(map)
end

-- Keys go by place, so that WASD suits any keyboard.
local function held(...)
    return love.keyboard.isScancodeDown(...) and 1 or 0
end

local function status()
    local left = #game.coins
    return ENDINGS[game.outcome] or left == 0 and "Now back to the gate." or ("Coins to take: %d."):format(left)
end

function love.update(seconds)
    game:update(seconds, held("right", "d") - held("left", "a"), held("down", "s") - held("up", "w"))
    if status() ~= last_status then
        last_status = status()
        print(last_status)
    end
end

function love.keypressed(key)
    if key == "space" then
        game:knock()
    elseif key == "r" then
        game = Heist.new(map)
    elseif key == "tab" then
        shows_paths = not shows_paths
    elseif key == "escape" then
        love.event.quit()
    end
end

local function set_colour(rgba)
    local function channel(shift)
        return bit.band(bit.rshift(rgba, shift), 255) / 255
    end
    graphics.setColor(channel(24), channel(16), channel(8), channel(0))
end

-- The library draws the sight cones, as walls cut them.
local function draw_layers(layers)
    local drawing = game.world:draw(layers, 0)
    for _, each in ipairs(drawing.triangles) do
        set_colour(each.colour)
        graphics.polygon("fill", each.a.x, each.a.y, each.b.x, each.b.y, each.c.x, each.c.y)
    end
    graphics.setLineWidth(1 / ZOOM)
    for _, each in ipairs(drawing.lines) do
        set_colour(each.colour)
        graphics.line(each.a.x, each.a.y, each.b.x, each.b.y)
    end
end

local function draw_disc(x, y, radius, rgba)
    set_colour(0x1b1b24ff)
    graphics.circle("fill", x, y, radius + 1, 24)
    set_colour(rgba)
    graphics.circle("fill", x, y, radius, 24)
end

local function draw_folk()
    for index, pose in ipairs(game.poses) do
        local at, facing = pose.position, pose.facing
        draw_disc(at.x, at.y, 4.5, index == 1 and 0xf4f1e8ff or 0xd2403aff)
        draw_disc(at.x + 3 * facing.x, at.y + 3 * facing.y, 0.5, 0x1b1b24ff)
        set_colour(0xffffffff)
        graphics.print(MARKS[game.states[game.agents[index]]] or "", at.x - 2, at.y - 20)
    end
end

function love.draw()
    graphics.push()
    graphics.scale(ZOOM)
    set_colour(0xffffffff)
    graphics.draw(scenery)
    draw_layers(shows_paths and { "navmesh", "paths", "senses" } or "senses")
    for _, coin in ipairs(game.coins) do
        draw_disc(coin.x, coin.y, 3, 0xffd23fff)
    end
    draw_folk()
    graphics.pop()
    set_colour(0x1b1b24e0)
    graphics.rectangle("fill", 0, 0, graphics.getWidth(), 26)
    set_colour(0xffffffff)
    graphics.print(status(), 8, 6)
    graphics.printf("Arrows or WASD: move    Space: knock    Tab: navmesh", 0, 6, graphics.getWidth() - 8, "right")
end
