import java.util.*;

public class Train {
    CarNode first;
    CarNode last;
    int numCars;
    int max;

    public Train(int m) {
        max = m;
    }
    public int size() {
        return numCars;
    }
    public int totalWeight() {
        int w = 0;
        CarNode temp = first;
        while(temp != null) {
            w = w + temp.data.weight;
            temp = temp.next;
        }
        return w;
    }
    public boolean attach(Railcar r) {
        if(totalWeight() + r.weight > max) {
            return false;
        }
        CarNode newNode = new CarNode(r);
        if(first == null) {
            first = newNode;
        } else {
            last.next = newNode;
        }
        last = newNode;
        numCars++;
        return true;
    }
    public boolean insert(int pos, Railcar r) {
        if(pos < 0 || pos > numCars) {
            throw new IndexOutOfBoundsException();
        }
        if(pos == numCars) {
            return attach(r); //same thing
        }
        if(totalWeight() + r.weight > max) {
            return false;
        }
        CarNode newNode = new CarNode(r);
        if(pos == 0) {
            newNode.next = first;
            first = newNode;
        } else {
            CarNode temp = first;
            for(int i = 0; i < pos - 1; i++) {
                temp = temp.next;
            }
            newNode.next = temp.next;
            temp.next = newNode;
        }
        numCars++;
        return true;
    }
    public Railcar get(int pos) {
        CarNode temp = first;
        for(int i = 0; i < numCars; i++) {
            if(i == pos) {
                return temp.data;
            }
            temp = temp.next;
        }
        throw new IndexOutOfBoundsException();
    }
    public int dropOff(String place) {
        //start over and put back the ones we keep
        CarNode old = first;
        int dropped = 0;
        first = null;
        last = null;
        numCars = 0;
        while(old != null) {
            if(old.data.dest.equals(place)) {
                dropped++;
            } else {
                attach(old.data);
            }
            old = old.next;
        }
        return dropped;
    }
    public Railcar heaviest() {
        if(numCars == 0) {
            throw new NoSuchElementException();
        }
        int big = 0;
        for(int i = 1; i < numCars; i++) {
            if(get(i).weight > get(big).weight) {
                big = i;
            }
        }
        return get(big);
    }
    public void reverse() {
        CarNode prev = null;
        CarNode curr = first;
        last = first;
        while(curr != null) {
            CarNode after = curr.next;
            curr.next = prev;
            prev = curr;
            curr = after;
        }
        first = prev;
    }
    public String toString() {
        String s = "ENGINE";
        for(int i = 0; i < numCars; i++) {
            s += "-" + get(i).toString();
        }
        return s;
    }
}
