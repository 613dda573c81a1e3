import static org.junit.Assert.*;

import java.util.NoSuchElementException;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class TrainTest {
    @Rule
    public Timeout limit = Timeout.seconds(2);

    private Railcar a, b, c, d;
    private Train empty;
    private Train train; // a, b, c: 95 of 150 tons

    @Before
    public void setUp() {
        a = new Railcar("A1", "Harbor", 30);
        b = new Railcar("B2", "Quarry", 45);
        c = new Railcar("C3", "Mill", 20);
        d = new Railcar("D4", "Harbor", 10);
        empty = new Train(100);
        train = new Train(150);
        train.attach(a);
        train.attach(b);
        train.attach(c);
    }

    private static void assertCars(Train t, Railcar... expected) {
        assertEquals("wrong size", expected.length, t.size());
        for (int i = 0; i < expected.length; i++) {
            assertSame("wrong car at index " + i, expected[i], t.get(i));
        }
    }

    // ---- Railcar ----

    @Test
    public void testRailcar() {
        assertEquals("A1", a.getId());
        assertEquals("Harbor", a.getDestination());
        assertEquals(30, a.getWeight());
        assertEquals("A1(30t)", a.toString());
    }

    @Test(expected = IllegalArgumentException.class)
    public void testRailcarZeroWeight() {
        new Railcar("X", "Mill", 0);
    }

    // ---- building a train ----

    @Test
    public void testEmptyTrain() {
        assertEquals(0, empty.size());
        assertEquals(0, empty.totalWeight());
        assertEquals("ENGINE", empty.toString());
    }

    @Test
    public void testAttach() {
        assertTrue(train.attach(d));
        assertCars(train, a, b, c, d);
        assertEquals(105, train.totalWeight());
    }

    @Test
    public void testAttachExactlyAtCapacity() {
        assertTrue("150 of 150 tons is allowed", train.attach(new Railcar("X", "Mill", 55)));
    }

    @Test
    public void testOverloadIsRefused() {
        Railcar heavy = new Railcar("X", "Mill", 56);
        assertFalse(train.attach(heavy));
        assertFalse(train.insert(1, heavy));
        assertCars(train, a, b, c);
    }

    @Test
    public void testInsertFront() {
        assertTrue(train.insert(0, d));
        assertCars(train, d, a, b, c);
    }

    @Test
    public void testInsertMiddle() {
        assertTrue(train.insert(2, d));
        assertCars(train, a, b, d, c);
    }

    @Test
    public void testInsertAtEndThenAttach() {
        empty.insert(0, a);
        empty.insert(1, b);
        empty.attach(c);
        assertCars(empty, a, b, c);
    }

    @Test
    public void testInsertBadIndex() {
        for (int index : new int[] {-1, 4}) {
            try {
                train.insert(index, d);
                fail("insert at " + index + " should have thrown");
            } catch (IndexOutOfBoundsException e) {
                // expected
            }
        }
        assertCars(train, a, b, c);
    }

    @Test
    public void testGetBadIndex() {
        assertThrows(IndexOutOfBoundsException.class, () -> train.get(-1));
        assertThrows(IndexOutOfBoundsException.class, () -> train.get(3));
    }

    @Test
    public void testToString() {
        assertEquals("ENGINE-A1(30t)-B2(45t)-C3(20t)", train.toString());
    }

    // ---- dropOff ----

    @Test
    public void testDropOffMiddle() {
        assertEquals(1, train.dropOff(new String("Quarry")));
        assertCars(train, a, c);
        assertEquals(50, train.totalWeight());
    }

    @Test
    public void testDropOffNeighborsAtFront() {
        train.insert(0, d);
        assertEquals(2, train.dropOff("Harbor"));
        assertCars(train, b, c);
    }

    @Test
    public void testDropOffLastThenAttach() {
        train.dropOff("Mill");
        train.attach(d);
        assertCars(train, a, b, d);
    }

    @Test
    public void testDropOffEverything() {
        empty.attach(a);
        empty.attach(d);
        assertEquals(2, empty.dropOff("Harbor"));
        assertEquals("ENGINE", empty.toString());
        empty.attach(b);
        assertCars(empty, b);
    }

    @Test
    public void testDropOffNoMatch() {
        assertEquals(0, empty.dropOff("Airport"));
        assertEquals(0, train.dropOff("Airport"));
        assertCars(train, a, b, c);
    }

    // ---- heaviest and reverse ----

    @Test
    public void testHeaviest() {
        assertSame(b, train.heaviest());
        Railcar last = new Railcar("X", "Mill", 50);
        train.attach(last);
        assertSame(last, train.heaviest());
    }

    @Test
    public void testHeaviestTie() {
        train.attach(new Railcar("X", "Mill", 45));
        assertSame("on a tie, the car nearer the engine wins", b, train.heaviest());
    }

    @Test(expected = NoSuchElementException.class)
    public void testHeaviestEmpty() {
        empty.heaviest();
    }

    @Test
    public void testReverse() {
        train.reverse();
        assertCars(train, c, b, a);
        assertEquals("ENGINE-C3(20t)-B2(45t)-A1(30t)", train.toString());
    }

    @Test
    public void testReverseShortTrains() {
        empty.reverse();
        assertCars(empty);
        empty.attach(a);
        empty.reverse();
        assertCars(empty, a);
    }

    @Test
    public void testAttachAfterReverse() {
        train.reverse();
        train.attach(d);
        assertCars(train, c, b, a, d);
    }
}
