package p2;
public interface Agenda<T> { void put(T t); T get(); boolean empty(); int size(); }
