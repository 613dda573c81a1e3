import com.sun.source.util.JavacTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/**
 * The variables that are in scope at one place in a source, and the expressions and statements that could be written
 * with them. Suggester makes its edits from these. A weight, from 0 to 1, is how promising an edit is: repair tries the
 * heavier ones first.
 */
final class Scope {
    /** The JDK's classes have too many members to try them all. These are what a first course uses. */
    private static final Set<String> FAMILIAR = Set.of(
            "add", "addFirst", "addLast", "clear", "get", "getFirst", "getLast", "hasNext", "hasNextLine", "isEmpty",
            "length", "next", "nextInt", "nextLine", "offer", "peek", "poll", "pollFirst", "pollLast", "pop", "print",
            "println", "push", "readLine", "remove", "removeFirst", "removeLast", "reverse", "size", "trim", "equals",
            "equalsIgnoreCase", "max", "min");
    /** A method with such a name is not worth calling for its effect alone. */
    private static final String NO_USEFUL_EFFECT = "(get|is|has|peek|size|length|to|equals|trim|main|max|min).*";

    /** The text of an expression, and its type. */
    record Value(String text, TypeMirror type) {}

    /** A field or a method. The parameters of a field are null. */
    private record Member(String name, TypeMirror result, List<? extends TypeMirror> parameters, boolean isFinal) {
        boolean isField() {
            return parameters == null;
        }
    }

    /** The state of a scope, to go back to at the end of a block or a class. */
    record Mark(int variables, TypeMirror self) {}

    private final Types types;
    private final Elements elements;
    private final List<VariableElement> variables = new ArrayList<>();
    private final Map<String, List<Member>> membersByType = new HashMap<>();
    /** The type of "this". */
    private TypeMirror self;

    Scope(JavacTask task) {
        types = task.getTypes();
        elements = task.getElements();
    }

    Mark mark() {
        return new Mark(variables.size(), self);
    }

    void restore(Mark mark) {
        variables.subList(mark.variables, variables.size()).clear();
        self = mark.self;
    }

    /** Goes into a class, which brings its fields into scope. */
    void enter(Element type) {
        self = type.asType();
        for (Element member : elements.getAllMembers((TypeElement) type)) {
            if (member instanceof VariableElement field && !isFromJdk(member)) {
                variables.add(field);
            }
        }
    }

    void add(VariableElement variable) {
        variables.add(variable);
    }

    boolean hasField(Name name) {
        return variables.stream()
                .anyMatch(variable -> variable.getKind().isField() && variable.getSimpleName().equals(name));
    }

    private boolean hasLocal(Name name) {
        return variables.stream()
                .anyMatch(variable -> !variable.getKind().isField() && variable.getSimpleName().equals(name));
    }

    /** Whether two types are the same or are written the same, as the type variables of two classes may be. */
    boolean isSame(TypeMirror one, TypeMirror other) {
        if (one == null || other == null) {
            return false;
        }
        return one.toString().equals(other.toString())
                || isPrimitiveOrClass(one) && isPrimitiveOrClass(other) && types.isSameType(one, other);
    }

    private static boolean isPrimitiveOrClass(TypeMirror type) {
        return type.getKind().isPrimitive() || type.getKind() == TypeKind.DECLARED;
    }

    /** If a variable is a constant of the program's, the names of the others of its type that are declared beside it. */
    List<String> constantsBeside(VariableElement variable) {
        List<String> names = new ArrayList<>();
        if (isConstant(variable) && !isFromJdk(variable)) {
            for (Element other : variable.getEnclosingElement().getEnclosedElements()) {
                if (other != variable && isConstant(other) && isSame(other.asType(), variable.asType())) {
                    names.add(other.getSimpleName().toString());
                }
            }
        }
        return names;
    }

    private static boolean isConstant(Element member) {
        return member.getKind().isField() && member.getModifiers().containsAll(Set.of(Modifier.STATIC, Modifier.FINAL));
    }

    /** Every variable in scope. */
    List<Value> variables() {
        return variables.stream().map(variable -> new Value(spell(variable), variable.asType())).toList();
    }

    /** The variables in scope that have the given type. */
    List<Value> variables(TypeMirror type) {
        List<Value> found = new ArrayList<>();
        for (VariableElement variable : variables) {
            if (isSame(variable.asType(), type)) {
                found.add(new Value(spell(variable), variable.asType()));
            }
        }
        return found;
    }

    /** How a variable is written here. A field that a local variable hides needs "this.". */
    private String spell(VariableElement variable) {
        boolean isHidden = variable.getKind().isField() && hasLocal(variable.getSimpleName());
        return (isHidden ? "this." : "") + variable.getSimpleName();
    }

    /** The expressions "whole.field" and "whole.method()" that have the given type. */
    List<Value> parts(Value whole, TypeMirror type) {
        List<Value> found = new ArrayList<>();
        for (Member member : membersOf(whole.type)) {
            if (isSame(member.result, type) && (member.isField() || member.parameters.isEmpty())) {
                found.add(new Value(whole.text + "." + member.name + (member.isField() ? "" : "()"), type));
            }
        }
        return found;
    }

    /** The names of the methods of owner, or of this class if it is null, that could be called in place of method. */
    List<String> methodsLike(TypeMirror owner, ExecutableElement method) {
        List<Member> methods = new ArrayList<>(membersOf(owner == null ? self : owner));
        methods.removeIf(member -> member.isField() || member.parameters.size() != method.getParameters().size());
        List<String> names = new ArrayList<>();
        for (Member called : methods) {
            if (!method.getSimpleName().contentEquals(called.name)) {
                continue;
            }
            // The JDK's add, push and offer differ in their results, which callers seldom use.
            boolean anyResultFits = !called.parameters.isEmpty() && isFromJdk(method);
            for (Member other : methods) {
                boolean resultFits = anyResultFits || isSame(called.result, other.result);
                boolean parametersFit = called.parameters.toString().equals(other.parameters.toString());
                if (resultFits && parametersFit && !names.contains(other.name)) {
                    names.add(other.name);
                }
            }
        }
        return names;
    }

    /** The expressions that might be the bound of an index: fields, and the likes of "items.length". */
    List<String> sizes(TypeMirror intType) {
        List<String> sizes = new ArrayList<>();
        for (VariableElement variable : variables) {
            if (variable.getKind().isField() && isSame(variable.asType(), intType)) {
                sizes.add(spell(variable));
            }
            parts(new Value(spell(variable), variable.asType()), intType).forEach(part -> sizes.add(part.text));
        }
        return sizes;
    }

    /** The boolean expressions "subject.field" and "subject.method()". */
    List<String> tests(Value subject) {
        return parts(subject, types.getPrimitiveType(TypeKind.BOOLEAN)).stream().map(Value::text).toList();
    }

    /** Every boolean expression that needs no argument. */
    List<String> tests() {
        List<String> tests = new ArrayList<>();
        for (String test : tests(new Value("this", self))) {
            // Only the methods are wanted here, since the fields are among the variables.
            if (test.endsWith(")")) {
                tests.add(test.substring("this.".length()));
            }
        }
        for (Value variable : variables()) {
            tests.addAll(variable.type.getKind() == TypeKind.BOOLEAN ? List.of(variable.text) : tests(variable));
        }
        return tests;
    }

    /** Each statement that calls or sets one thing, with its weight. */
    Map<String, Double> actions() {
        Map<String, Double> actions = new LinkedHashMap<>();
        for (VariableElement variable : variables) {
            if (!variable.getModifiers().contains(Modifier.FINAL)) {
                addAssignments(spell(variable), variable.asType(), variable.getKind().isField() ? 0.24 : 0.12, actions);
            }
            for (Member member : membersOf(variable.asType())) {
                addUses(spell(variable) + ".", member, 0.3, actions);
            }
        }
        for (Member member : membersOf(self)) {
            if (!member.isField()) {
                addUses("", member, 0.18, actions);
            }
        }
        actions.put("System.out.println();", 0.08);
        return actions;
    }

    /** Adds the statements that set a field, or that call a method with at most one argument. */
    private void addUses(String receiver, Member member, double weight, Map<String, Double> actions) {
        String name = receiver + member.name;
        if (member.isField()) {
            if (!member.isFinal) {
                boolean isInt = member.result.getKind() == TypeKind.INT;
                addAssignments(name, member.result, isInt ? 0.02 : weight * 0.8, actions);
            }
        } else if (!member.name.matches(NO_USEFUL_EFFECT)) {
            if (member.parameters.isEmpty()) {
                actions.put(name + "();", weight);
            } else if (member.parameters.size() == 1) {
                values(member.parameters.get(0))
                        .forEach((value, share) -> actions.put(name + "(" + value + ");", weight * share));
            }
        }
    }

    /** Adds the statements that give target another value. */
    private void addAssignments(String target, TypeMirror type, double weight, Map<String, Double> actions) {
        values(type).forEach((value, share) -> actions.put(target + " = " + value + ";", weight * share));
        actions.remove(target + " = " + target + ";");
        if (type.getKind() == TypeKind.INT) {
            actions.put(target + "++;", weight);
            actions.put(target + "--;", weight);
        } else if (type.getKind() == TypeKind.DECLARED && !target.contains(".")) {
            actions.put(target + " = new " + type + "();", weight * 0.7);
            parts(new Value(target, type), type).forEach(link -> actions.put(target + " = " + link.text + ";", weight));
        }
    }

    /** The expressions that might be stored or passed as the given type, each with its share of the weight. */
    private Map<String, Double> values(TypeMirror type) {
        Map<String, Double> values = new LinkedHashMap<>();
        List<Value> alike = variables(type);
        alike.forEach(variable -> values.put(variable.text, 1 / (0.7 + 0.3 * alike.size())));
        switch (type.getKind()) {
            case BOOLEAN -> List.of("true", "false").forEach(literal -> values.put(literal, 1.0));
            case INT -> values.put("0", 0.8);
            case DECLARED, TYPEVAR -> values.put("null", 0.6);
            default -> { }
        }
        return values;
    }

    private boolean isFromJdk(Element member) {
        return elements.getPackageOf(member).getQualifiedName().toString().startsWith("java.");
    }

    /** The fields and methods of a type that are worth trying, and that this class may use. */
    private List<Member> membersOf(TypeMirror type) {
        if (type != null && type.getKind() == TypeKind.ARRAY) {
            return List.of(new Member("length", types.getPrimitiveType(TypeKind.INT), null, true));
        }
        if (!(type instanceof DeclaredType declared) || type.getKind() != TypeKind.DECLARED) {
            return List.of();
        }
        return membersByType.computeIfAbsent(type.toString(), name -> listMembers(declared));
    }

    private List<Member> listMembers(DeclaredType type) {
        List<Member> found = new ArrayList<>();
        for (Element member : elements.getAllMembers((TypeElement) type.asElement())) {
            String name = member.getSimpleName().toString();
            Set<Modifier> modifiers = member.getModifiers();
            boolean isAccessible = !modifiers.contains(Modifier.PRIVATE)
                    || outermostClass(member).equals(outermostClass(types.asElement(self)));
            boolean isFamiliar = modifiers.contains(Modifier.PUBLIC) && FAMILIAR.contains(name);
            boolean isWanted = isFromJdk(member) ? isFamiliar : isAccessible;
            if (isWanted && member.getKind() == ElementKind.METHOD) {
                ExecutableType method = (ExecutableType) types.asMemberOf(type, member);
                found.add(new Member(name, method.getReturnType(), method.getParameterTypes(), false));
            } else if (isWanted && member.getKind().isField()) {
                found.add(new Member(name, types.asMemberOf(type, member), null, modifiers.contains(Modifier.FINAL)));
            }
        }
        return found;
    }

    private static Element outermostClass(Element member) {
        Element owner = member.getEnclosingElement();
        return owner.getKind() == ElementKind.PACKAGE ? member : outermostClass(owner);
    }
}
