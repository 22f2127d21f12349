<!-- Stands for the network that the docs name: a street with a pavement each way, and a turn at each end. -->
<net>
    <edge id="east" from="a" to="b">
        <lane id="east_0" index="0" allow="pedestrian" speed="14" width="2" shape="0,-7 400,-7"/>
        <lane id="east_1" index="1" disallow="pedestrian" speed="14" shape="0,-4 400,-4"/>
    </edge>
    <edge id="west" from="b" to="a">
        <lane id="west_0" index="0" allow="pedestrian" speed="14" width="2" shape="400,7 0,7"/>
        <lane id="west_1" index="1" disallow="pedestrian" speed="14" shape="400,4 0,4"/>
    </edge>
    <connection from="east" to="west" fromLane="1" toLane="1" dir="t" state="M"/>
    <connection from="west" to="east" fromLane="1" toLane="1" dir="t" state="M"/>
</net>
