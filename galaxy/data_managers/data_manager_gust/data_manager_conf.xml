<data_managers>
    <data_manager tool_file="data_manager/fetch_reference.xml" id="gust_fetch_reference">
        <data_table name="gust_references">
            <output>
                <column name="value"/>
                <column name="name"/>
                <column name="dbkey"/>
                <column name="format_version"/>
                <column name="path" output_ref="entry">
                    <move type="directory">
                        <target base="${GALAXY_DATA_MANAGER_DATA_PATH}">gust/${value}</target>
                    </move>
                    <value_translation>${GALAXY_DATA_MANAGER_DATA_PATH}/gust/${value}/${path}</value_translation>
                    <value_translation type="function">abspath</value_translation>
                </column>
            </output>
        </data_table>
    </data_manager>
</data_managers>
