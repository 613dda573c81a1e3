/** Shows what a stack returns, and leaves the judging to the reader. */
public class TestStack {
    public static void main(String[] args) throws EmptyStackException {
        Stack<String> words = new Stack<>();
        System.out.println("empty " + words.isEmpty() + ", size " + words.size());
        for (String word : "to be or not to be".split(" ")) {
            words.push(word);
            System.out.println("top " + words.peek() + ", size " + words.size());
        }
        while (!words.isEmpty()) {
            System.out.println("popped " + words.pop());
        }
    }
}
