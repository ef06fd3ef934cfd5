- name: platform
  members: [build, deploy]
- name: empty
