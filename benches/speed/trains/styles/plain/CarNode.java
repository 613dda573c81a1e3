class CarNode {
    Railcar data;
    CarNode next;

    CarNode(Railcar r) {
        data = r;
        next = null;
    }
}
