package proj2;

import java.util.LinkedList;

/**
 * A first in, first out agenda.
 * @param <T> the type of the items
 */
public class QueueAgenda<T> implements Agenda<T>
{
    private LinkedList<T> list = new LinkedList<T>();

    public void add(T item)
    {
        list.addLast(item);
    }

    public T remove()
    {
        return list.removeFirst();
    }

    public boolean isEmpty()
    {
        return list.isEmpty();
    }
}
