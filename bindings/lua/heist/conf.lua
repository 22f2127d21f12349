function love.conf(settings)
    settings.identity = "navfolk-heist"
    settings.window.title = "Heist"
    settings.window.width, settings.window.height = 960, 576
    settings.modules.audio = false
end
