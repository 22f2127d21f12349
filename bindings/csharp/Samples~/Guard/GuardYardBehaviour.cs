using Navfolk;
using UnityEngine;

/// <summary>Shows the yard in Unity: put it on an object, and give it two others to move.</summary>
public sealed class GuardYardBehaviour : MonoBehaviour
{
    public Transform[] guardAndThief = new Transform[2];
    public Vector3 thiefVelocity;

    readonly NfkPose[] poses = new NfkPose[2];
    NfkAgent[] agents;
    GuardYard yard;

    void OnEnable()
    {
        yard = new GuardYard();
        agents = new[] { yard.Guard, yard.Thief };
    }

    void Update()
    {
        yard.Update(Time.deltaTime, thiefVelocity, Debug.Log);
        yard.World.AgentGetSmoothPoses(agents, poses);
        for (int i = 0; i < poses.Length; i++)
        {
            guardAndThief[i].SetPositionAndRotation(poses[i].Position, Quaternion.LookRotation(poses[i].Facing));
        }
    }

    void OnDisable() => yard.Dispose();
}
