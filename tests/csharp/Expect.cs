using System;

static class Expect
{
    public static void That(bool holds, string what)
    {
        if (!holds) throw new Exception("expected that " + what);
    }

    public static void Equal<T>(T found, T expected, string what) =>
        That(Equals(found, expected), $"{what} is {expected}, but it is {found}");

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T exception)
        {
            return exception;
        }
        throw new Exception("expected " + typeof(T).Name);
    }
}
