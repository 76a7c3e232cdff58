// The shadow pass writes only depth.
#version 450

void main() {
}
